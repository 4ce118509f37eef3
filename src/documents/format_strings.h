// Keeping a format string valid, when a term or the model brings a character that its syntax uses.
#pragma once

#include <string>
#include <string_view>

namespace termwise::documents {

// Doubles each of the `marks`, such as "%" or "{}", that is not part of one of the source's placeholders.
std::string with_marks_doubled(std::string_view translation, std::string_view source, std::string_view marks);

// Whether every such mark is doubled, or is in a placeholder that translating keeps.
inline bool has_only_known_directives(std::string_view source, std::string_view marks) {
  return with_marks_doubled(source, source, marks) == source;
}

}  // namespace termwise::documents
