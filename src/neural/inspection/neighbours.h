// The pieces whose embeddings are most alike (Wang et al., 2020, Table 4).
#pragma once

#include "neural/subwords.h"

namespace termwise::neural {

struct Neighbour {
  std::string piece;
  float cosine = 0;
};

// The nearest first, without the word's own pieces. A word of several pieces is their mean. Nothing if the
// model lacks one of its characters.
std::vector<Neighbour> nearest_neighbours(const Weights& weights, const Subwords& subwords,
                                          std::string_view word, size_t count);

}  // namespace termwise::neural
