// Searching for many sentences at once. Each thread has a batch, and refills it from the longest sentences
// left as others end.
#pragma once

#include "base/parallel.h"
#include "neural/beam.h"
#include "neural/transformer.h"

namespace termwise::neural {

class Batches {
 public:
  // Both must outlive it.
  Batches(const Weights& weights, const Subwords& subwords);

  // For each task, the result of each goal. Safe to call from several threads at once.
  std::vector<std::vector<Result>> search(std::span<const Task> tasks) const;

 private:
  const Weights& weights_;
  const Subwords& subwords_;
  Pool<Transformer> transformers_;
};

}  // namespace termwise::neural
