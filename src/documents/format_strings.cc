#include "documents/format_strings.h"

#include <set>

#include "base/strings.h"
#include "text/protected_spans.h"

namespace termwise::documents {

std::string with_marks_doubled(std::string_view translation, std::string_view source,
                               std::string_view marks) {
  std::multiset<std::string_view> unused;
  for (const Token& token : find_protected_spans(source)) unused.insert(token.in(source));
  std::string result;
  size_t at = 0;
  const auto copy_until = [&](size_t end) {
    while (at < end) {
      const char c = translation[at++];
      result.append(contains(marks, c) ? 2 : 1, c);
      if (contains(marks, c) && at < end && translation[at] == c) ++at;
    }
  };
  for (const Token& token : find_protected_spans(translation)) {
    const auto own = unused.find(token.in(translation));
    if (own == unused.end()) continue;
    copy_until(token.begin);
    result += unused.extract(own).value();
    at = token.end;
  }
  copy_until(translation.size());
  return result;
}

}  // namespace termwise::documents
