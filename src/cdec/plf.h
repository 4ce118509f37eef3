// Word lattices in PLF: ((('A',0.5,1),('AB',0.125,2),),(('B',2,1),),) lists each node's arcs, and an arc is
// its word, its scores and the distance to its end.
#pragma once

#include "cdec/named_features.h"
#include "hiero/source_words.h"

namespace termwise::cdec {

// The name of an arc's first score.
constexpr std::string_view kLatticeCost = "LatticeCost_0";

struct WordArc {
  std::string word;
  NamedFeatures features;
  uint32_t to;
};

// The arcs that leave each node. Paths end at the node after the last.
using WordLattice = std::vector<std::vector<WordArc>>;

// A line that is not PLF is words between spaces. `place` is for messages.
WordLattice parse_lattice(std::string_view line, const std::string& place);
std::string format_plf(const WordLattice& lattice);

WordLattice lattice_of(std::span<const hiero::Slot> slots);
// With <s> before every path and </s> after it.
WordLattice with_markers(WordLattice lattice);

}  // namespace termwise::cdec
