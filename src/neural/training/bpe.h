// Learning a model's pieces by byte pair encoding (Sennrich, Haddow and Birch, 2016), on both languages
// together, so that a name is cut alike on both sides.
#pragma once

#include "formats/corpus.h"
#include "neural/subwords.h"

namespace termwise::neural {

// Writes kSubwordsFile into the folder, and sets the sizes and special pieces of `shape`. The pieces that the
// target side uses come first, and only those can be written (Wang et al., 2020, section 3.1).
void learn_subwords(std::span<const SegmentPair> pairs, size_t merges, const Direction& direction,
                    const Path& folder, Architecture& shape);

}  // namespace termwise::neural
