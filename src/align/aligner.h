// Word alignment of a parallel text.
#pragma once

#include "align/links.h"
#include "base/parallel.h"
#include "base/vocabulary.h"

namespace termwise::align {

// In tokens, for either side of a pair.
constexpr size_t kLongestSentence = 1000;

enum class Method : uint8_t {
  kDiagonal,  // the log-linear Model 2, learnt in each direction apart
  kHmm,       // two HMMs trained to agree (Liang, Taskar and Klein, 2006)
};

struct Options {
  Method method = Method::kHmm;
  Symmetrization symmetrization = Symmetrization::kGrowDiagFinalAnd;
};

// The links of each pair, whatever the words' case. The result does not depend on the number of threads.
Rows<Link> align(const Text& source, const Text& target, const Options& options,
                 const Progress& progress = no_progress);

}  // namespace termwise::align
