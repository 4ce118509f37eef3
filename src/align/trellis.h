// One sentence pair as one direction of an alignment model sees it, and the interface of such models.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "base/vocabulary.h"

namespace termwise::align {

// Rows are padded to a multiple of this, so that loops over them need no remainder.
constexpr size_t kLanes = 8;

// Each output word comes from one of the state words, or from none.
struct Trellis {
  Words states;
  size_t outputs = 0;
  size_t stride = 0;
  // [output][state]. It holds p(output | state) before inference and the posterior of that link after it.
  std::vector<float> links;
  // [output]. The same for the empty word.
  std::vector<float> unlinked;
  std::vector<float> scratch;

  void reset(Words state_words, size_t output_count) {
    states = state_words;
    outputs = output_count;
    stride = (states.size() + kLanes - 1) / kLanes * kLanes;
    links.assign(outputs * stride, 0);
    unlinked.resize(outputs);
  }
  float* row(size_t output) { return links.data() + output * stride; }
  const float* row(size_t output) const { return links.data() + output * stride; }
  // The position of an output's likeliest state; -1 if the empty word is as likely.
  int best_state(size_t output) const {
    const float* best = std::max_element(row(output), row(output) + states.size());
    return *best > unlinked[output] ? static_cast<int>(best - row(output)) : -1;
  }
};

// Where a model expects links, whatever the words' translation probabilities.
class Distortion {
 public:
  virtual ~Distortion() = default;

  // Turns the trellis's probabilities into posteriors, and adds to `statistics` unless that is empty.
  virtual void infer(Trellis& trellis, std::span<double> statistics) const = 0;
  virtual size_t statistics_size() const = 0;
  // The M step.
  virtual void update(std::span<const double> statistics) = 0;
};

}  // namespace termwise::align
