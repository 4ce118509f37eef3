// Word alignments of one sentence pair, their text form, and symmetrising.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "termwise/align.h"

namespace termwise::align {

using termwise::Link;

// Sorted.
using Links = std::vector<Link>;

// Combines the alignments of the two directions (Koehn, Och and Marcu, 2003).
Links symmetrize(const Links& forward, const Links& backward, Symmetrization how);

// "0-0 1-2"
std::string format_links(std::span<const Link> links);

}  // namespace termwise::align
