#include "formats/start_tag.h"

#include <fmt/format.h>

#include "text/escaping.h"

namespace termwise {

std::optional<AttributePlace> find_attribute(std::string_view text, size_t begin, std::string_view name) {
  const auto until = [&](size_t at, const char* stops) {
    return std::min(text.find_first_of(stops, at), text.size());
  };
  const auto past = [&](size_t at, const char* skipped) {
    return std::min(text.find_first_not_of(skipped, at), text.size());
  };
  const std::string wanted = fold(name);
  for (size_t at = until(begin, " \t\n\f\r/>");;) {
    at = past(at, " \t\n\f\r/");
    if (at == text.size() || text[at] == '>') return std::nullopt;
    const Span own{at, until(at + 1, " \t\n\f\r/>=")};
    at = past(own.end, " \t\n\f\r");
    if (at == text.size() || text[at] != '=') continue;
    at = past(at + 1, " \t\n\f\r");
    const size_t quotes = at < text.size() && (text[at] == '"' || text[at] == '\'') ? 1 : 0;
    const size_t end = quotes == 0 ? until(at, " \t\n\f\r>") : text.find(text[at], at + 1);
    if (end == std::string_view::npos) return std::nullopt;
    if (fold(own.in(text)) == wanted) return AttributePlace{{at + quotes, end}, {at, end + quotes}};
    at = end + quotes;
  }
}

std::string with_attribute(std::string tag, std::string_view name, std::string_view value) {
  const std::string quoted = '"' + escaped_for_attribute(value) + '"';
  if (const auto place = find_attribute(tag, 0, name))
    return tag.replace(place->quoted.begin, place->quoted.size(), quoted);
  return tag.insert(tag.size() - (tag.ends_with("/>") ? 2 : 1), fmt::format(" {}={}", name, quoted));
}

}  // namespace termwise
