#include "align/links.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

namespace termwise::align {
namespace {

Links grow_diag_final_and(Links links, const Links& forward, const Links& backward) {
  Links candidates;
  std::ranges::set_symmetric_difference(forward, backward, std::back_inserter(candidates));
  if (candidates.empty()) return links;
  size_t size = 0;
  for (const Links* side : {&forward, &backward}) {
    for (const Link link : *side) size = std::max<size_t>({size, link.source, link.target});
  }
  std::vector<bool> source_linked(size + 1);
  std::vector<bool> target_linked(size + 1);
  for (const Link link : links) source_linked[link.source] = target_linked[link.target] = true;
  const auto add = [&](Link link) {
    links.insert(std::ranges::upper_bound(links, link), link);
    source_linked[link.source] = target_linked[link.target] = true;
  };
  for (size_t before = 0; before != links.size();) {
    before = links.size();
    for (const Link link : candidates) {
      const auto adjoins = [&](Link other) {
        return std::abs(other.source - link.source) <= 1 && std::abs(other.target - link.target) <= 1;
      };
      if (!(source_linked[link.source] && target_linked[link.target]) && std::ranges::any_of(links, adjoins))
        add(link);
    }
  }
  for (const Links* side : {&forward, &backward}) {
    for (const Link link : *side) {
      if (!source_linked[link.source] && !target_linked[link.target]) add(link);
    }
  }
  return links;
}

}  // namespace

Links symmetrize(const Links& forward, const Links& backward, Symmetrization how) {
  Links links;
  if (how == Symmetrization::kUnion) {
    std::ranges::set_union(forward, backward, std::back_inserter(links));
    return links;
  }
  std::ranges::set_intersection(forward, backward, std::back_inserter(links));
  return how == Symmetrization::kIntersection ? links
                                              : grow_diag_final_and(std::move(links), forward, backward);
}

std::string format_links(std::span<const Link> links) {
  std::string text;
  for (const Link link : links) {
    if (!text.empty()) text += ' ';
    text.append(fmt::format_int(link.source).c_str())
        .append("-")
        .append(fmt::format_int(link.target).c_str());
  }
  return text;
}

}  // namespace termwise::align
