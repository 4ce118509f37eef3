// Word alignments of one sentence pair, their text form, and symmetrising.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace termwise::align {

struct Link {
  uint16_t source;
  uint16_t target;
  auto operator<=>(const Link&) const = default;
};

// Sorted.
using Links = std::vector<Link>;

enum class Symmetrization : uint8_t { kGrowDiagFinalAnd, kIntersection, kUnion };

// Combines the alignments of the two directions (Koehn, Och and Marcu, 2003).
Links symmetrize(const Links& forward, const Links& backward, Symmetrization how);

// "0-0 1-2"
std::string format_links(std::span<const Link> links);

}  // namespace termwise::align
