// Word alignment of a parallel text.
#pragma once

#include <optional>

#include "align/links.h"
#include "base/parallel.h"
#include "base/vocabulary.h"
#include "termwise/train.h"

namespace termwise::align {

// In tokens, for either side of a pair.
constexpr size_t kLongestSentence = 1000;

struct Options {
  Aligner method = Aligner::kHmm;
  Symmetrization symmetrization = Symmetrization::kGrowDiagFinalAnd;
  // For the two samplers. No sweeps gives the alignment that they start from.
  std::optional<int> sweeps;
  uint64_t seed = 1;
  // Memory grows with the sum over the pairs of source length times target length. A text with more of these
  // cells is aligned in equal parts, each by itself.
  size_t most_cells = size_t{1} << 29;
};

// The links of each pair, whatever the words' case. The result does not depend on the number of threads.
Rows<Link> align(const Text& source, const Text& target, const Options& options,
                 const Progress& progress = no_progress);

}  // namespace termwise::align
