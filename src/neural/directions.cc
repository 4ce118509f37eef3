#include "neural/directions.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/fail.h"

namespace termwise::neural {
namespace {

constexpr size_t kMostListed = 12;

// The user's code, or else the model's. A model may name a group ("gem", "ROMANCE") or nothing, and then
// the user is believed.
std::string settle(const std::string& given, const std::string& of_model, std::string_view option,
                   const std::string& name) {
  const std::optional<Language> own = Language::parse(of_model);
  if (given.empty() && !own)
    fail<UsageError>("{}: the model does not say which language it translates {}; give --{}", name, option,
                     option);
  if (given.empty()) return own->standard_tag();
  if (own && own->code().size() == 2 && Language(given).likeness(*own) == 0)
    fail<UsageError>("{}: the model translates {} {}, not {}; choose another model", name, option,
                     own->code(), given);
  return given;
}

}  // namespace

int target_likeness(const Direction& direction, const std::optional<Language>& wanted) {
  const std::optional<Language> language = Language::parse(direction.to);
  return wanted && language ? wanted->likeness(*language) : 0;
}

Direction choose_direction(const Subwords& subwords, const std::string& name, const std::string& from,
                           const std::string& to) {
  const std::vector<Direction>& all = subwords.directions();
  const Direction* chosen = all.data();
  if (all.size() > 1) {
    const std::optional<Language> wanted =
        to.empty() ? Language::parse(subwords.usual_target()) : Language(to);
    const auto likeness = [&](const Direction& direction) { return target_likeness(direction, wanted); };
    chosen = &*std::ranges::max_element(all, {}, likeness);
    if (likeness(*chosen) == 0) {
      std::vector<std::string> codes;
      for (size_t i = 0; i < std::min(all.size(), kMostListed); ++i) codes.push_back(all[i].to);
      fail<UsageError>("{}: the model translates to {}{}; name one with --to", name, fmt::join(codes, ", "),
                       all.size() > kMostListed ? " and more" : "");
    }
  }
  return {settle(from, chosen->from, "from", name), settle(to, chosen->to, "to", name), chosen->prompt};
}

}  // namespace termwise::neural
