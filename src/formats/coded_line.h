// The line of text, with codes for markup, that stands for a stretch of a file; and the way back.
#pragma once

#include <span>

#include "formats/inline_groups.h"
#include "text/tags.h"
#include "text/unicode.h"

namespace termwise {

// Markup around all of the text is left out of the line, and so is a line break inside a sentence. The rest
// is numbered from 1.
class CodedLine {
 public:
  explicit CodedLine(const InlineText& text);

  const std::string& text() const { return text_; }
  size_t codes() const { return codes_.size(); }

  // A translation of the same text, as a line with this one's numbers. Nothing if it has other markup.
  std::optional<std::string> line_of(const InlineText& translation) const;

  // Puts the markup back into a translation of the line. No line break divides any of the `terms`.
  std::vector<Inline> decode(std::string_view translation, std::span<const std::string> terms = {}) const;

 private:
  struct Placed {
    Span span;  // in the line
    InlineGroup group;
  };
  using Places = std::vector<std::pair<Span, const InlineGroup*>>;

  void encode(std::span<InlineGroup> groups, bool collapses_spaces);
  Places place_codes(std::string_view translation) const;
  void add_soft_breaks(std::string_view translation, std::span<const std::string> terms,
                       Places& places) const;

  std::string text_;
  std::vector<Inline> before_;
  std::vector<Inline> after_;
  std::vector<Placed> codes_;
  std::vector<Placed> soft_breaks_;
  bool keeps_order_;
};

}  // namespace termwise
