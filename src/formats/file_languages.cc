#include "formats/file_languages.h"

#include <fmt/ranges.h>

#include "base/fail.h"

namespace termwise {

FileLanguages::Fit FileLanguages::fit(std::string_view code) {
  if (const auto found = seen_.find(code); found != seen_.end()) return found->second;
  const int source = wanted_.source.fit(code);
  const int target = wanted_.target.fit(code);
  const std::optional<Language> language = Language::parse(code);
  return seen_[std::string(code)] = {source >= target ? source : 0, target > source ? target : 0,
                                     language && language->is_known()};
}

FileDirection FileLanguages::direction(std::string_view from, std::string_view to) {
  const Fit first = fit(from);
  const Fit second = fit(to);
  // A template may name its source language twice.
  const bool has_target = second.is_known && from != to;
  if ((first.source > 0 || !first.is_known) && (second.target > 0 || !has_target))
    return FileDirection::kForward;
  if ((first.target > 0 || !first.is_known) && (second.source > 0 || !has_target))
    return FileDirection::kReverse;
  return FileDirection::kOther;
}

void FileLanguages::fail_absent(const std::string& file, size_t line) const {
  std::vector<std::string_view> codes;
  for (const auto& [code, fit] : seen_) {
    if (!code.empty() && codes.size() < 30) codes.push_back(code);
  }
  const std::string pair =
      wanted_.source.is_known() || wanted_.target.is_known()
          ? fmt::format("has no text in both {} and {}", wanted_.source.tag(), wanted_.target.tag())
          : "needs its two languages named";
  fail("{}:{}: the file {} (it has {}); choose with --from and --to", file, line, pair,
       codes.empty() ? "none" : fmt::to_string(fmt::join(codes, ", ")));
}

}  // namespace termwise
