// The tags and text of HTML, with their places and with the end of each element.
#pragma once

#include <vector>

#include "formats/text_file.h"

namespace termwise::documents {

struct HtmlToken {
  enum class Kind : uint8_t { kText, kStart, kEnd, kComment };

  Kind kind;
  Span span;
  std::string text;  // or a tag's name, in lower case
  std::vector<std::pair<std::string, std::string>> attributes;
  // For a start tag, the last token of its element: itself if that is void, and not an end tag if that is
  // implied.
  size_t last = 0;

  // Empty if it is absent.
  std::string_view attribute(std::string_view name) const;
  // For a start tag: whether its content is to be translated, if the tag decides that.
  std::optional<bool> translates() const;
};

std::vector<HtmlToken> tokenize_html(const TextFile& file, Span span);

// A TextFile::FindEncoding.
Span find_html_encoding(std::string_view text);

}  // namespace termwise::documents
