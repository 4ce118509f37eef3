#include "text/tags.h"

#include <fmt/format.h>

#include "base/hash.h"
#include "base/strings.h"

namespace termwise {
namespace {

// By TagKind.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kBrackets = {
    {{"<\uFDD0", ">"}, {"</\uFDD0", ">"}, {"<\uFDD0", "/>"}, {"{\uFDD0", "}"}}};

}  // namespace

std::string Code::spelled() const {
  const auto [before, after] = kBrackets.at(static_cast<size_t>(kind));
  return fmt::format("{}{}{}", before, number, after);
}

std::optional<Code> Code::parse(std::string_view text) {
  for (size_t kind = 0; kind < kBrackets.size(); ++kind) {
    if (!text.starts_with(kBrackets[kind].first)) continue;
    const std::string_view rest = text.substr(kBrackets[kind].first.size());
    const Code code{static_cast<TagKind>(kind),
                    parse_number<size_t>(rest.substr(0, rest.find_first_not_of("0123456789"))).value_or(0)};
    if (text.starts_with(code.spelled())) return code;
  }
  return std::nullopt;
}

std::vector<std::pair<Span, Code>> find_codes(std::string_view text) {
  std::vector<std::pair<Span, Code>> codes;
  for (size_t at = 1; (at = text.find(kCodeMark, at)) != std::string_view::npos; ++at) {
    const size_t begin = at - (at > 1 && text[at - 1] == '/' ? 2 : 1);
    if (const std::optional<Code> code = Code::parse(text.substr(begin)))
      codes.push_back({{begin, begin + code->spelled().size()}, *code});
  }
  return codes;
}

std::string name_of_tag(std::string_view tag) {
  tag.remove_prefix(tag.starts_with("</") ? 2 : 1);
  return to_lower(tag.substr(0, tag.find_first_of(" \t\n\f\r/>")));
}

bool is_block_element(std::string_view name) {
  static const StringSet blocks = [] {
    const std::vector<std::string_view> names = split_words(
        "address area article aside base blockquote body caption center col colgroup datalist dd "
        "details dialog dir div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 "
        "h6 head header hgroup hr html legend li link listing main menu meta nav noframes noscript ol "
        "optgroup option p plaintext pre search section select summary table tbody td template tfoot th "
        "thead title tr ul xmp");
    return StringSet(names.begin(), names.end());
  }();
  return blocks.contains(name);
}

}  // namespace termwise
