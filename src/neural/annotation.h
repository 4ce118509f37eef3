// Showing a model its terms (Wang et al., 2020, sections 2.1 and 2.2). Tags are pieces that no text is cut
// into, so text that spells a tag stays text.
#pragma once

#include "neural/subwords.h"
#include "text/unicode.h"

namespace termwise::neural {

// What the encoder reads.
struct Source {
  Pieces pieces;
  std::vector<Role> roles;  // one for each piece

  void add(std::span<const PieceId> more, Role role = Role::kNormal);
};

struct Mark {
  Span span;  // in the source
  std::string target;
};

// "t&m&e" and the other names of the paper's Table 1, in any case and with or without the ampersands.
std::optional<Annotation> parse_annotation(std::string_view name);
// "T&M&E"
std::string name_of(const Annotation& annotation);

class Annotator {
 public:
  // Both must outlive it.
  Annotator(const Architecture& shape, const Subwords& subwords) : shape_(shape), subwords_(subwords) {}

  const Annotation& annotation() const { return shape_.annotation; }
  // Adds the text to `source`, without an end. The marks are in order and do not overlap.
  void read(std::string_view text, std::span<const Mark> marks, Source& source) const;
  // What the model should write, without an end. The terms are in order and do not overlap.
  Pieces write(std::string_view text, std::span<const Span> terms) const;
  // The text of a model's output, and where each piece is in it.
  std::string text(const Pieces& pieces, std::vector<Span>& spans) const;

 private:
  const Architecture& shape_;
  const Subwords& subwords_;
};

// The `index`-th of the short names that stand in for text that a model cannot copy: X1 to X9, Y1, and so on.
constexpr size_t kStandIns = 72;
std::string stand_in(size_t index);

}  // namespace termwise::neural
