// Interpolated modified Kneser-Ney estimation (Chen and Goodman, 1999), by sorting and streaming as in
// Heafield et al. (2013), so that only the vocabulary has to fit in memory.
#pragma once

#include <memory>

#include "base/parallel.h"
#include "lm/ngram.h"

namespace termwise::lm {

class Estimator {
 public:
  Estimator(size_t order, const Workspace& workspace);
  ~Estimator();

  // A sentence without its markers.
  void add(Words sentence);
  // `vocabulary` holds every word that was added. Call it once.
  void estimate(const Vocabulary& vocabulary, NgramSink& sink, const Progress& progress = no_progress);

 private:
  class Stages;
  std::unique_ptr<Stages> stages_;
};

// Estimates a model of a text that is in memory.
void estimate(const Text& text, size_t order, NgramSink& sink, const Workspace& workspace,
              const Progress& progress);
// The same, written in the binary form.
void write_model(const Text& text, size_t order, const Path& path, const Workspace& workspace,
                 const Progress& progress = no_progress);

// What is taken from adjusted counts of 1, 2, and 3 or more, given how many n-grams have counts of 1 to 4. A
// corpus too small for the estimates gets 0.5, 1 and 1.5.
std::array<double, 3> discounts(const std::array<uint64_t, 4>& count_of_counts);

}  // namespace termwise::lm
