// A choice of one state at each step, whose weight depends on the choice before it: forward filtering, and
// what can be read from it backwards.
#pragma once

#include "base/random.h"

namespace termwise::korean {

class Chain {
 public:
  // weight(previous, state). Before the first step there is one state, 0.
  template <class Weight>
  void add(size_t states, const Weight& weight) {
    const Step last = steps_.back();
    steps_.push_back({states, forward_.size(), weights_.size()});
    double total = 0;
    for (size_t state = 0; state < states; ++state) {
      double sum = 0;
      for (size_t previous = 0; previous < last.states; ++previous)
        sum += forward_[last.first_state + previous] * weights_.emplace_back(weight(previous, state));
      total += forward_.emplace_back(sum);
    }
    for (double& share : std::span(forward_).last(states)) share /= total;
  }

  // The rest need a last step with one state. They give a state, or a row of states, for each step.
  std::vector<uint8_t> sample(Random& random) const;
  std::vector<uint8_t> best() const;
  // The posterior probability of each state, step after step.
  std::vector<double> marginals() const;

 private:
  struct Step {
    size_t states;
    size_t first_state;
    size_t first_weight;
  };

  double weight(size_t step, size_t previous, size_t state) const {
    return weights_[steps_[step].first_weight + state * steps_[step - 1].states + previous];
  }
  // For each state of the step before: `reached`, times the weight of going on to `state`.
  void ways_into(size_t step, size_t state, std::span<const double> reached, std::vector<double>& ways) const;

  std::vector<Step> steps_{{1, 0, 0}};
  std::vector<double> forward_{1};
  std::vector<double> weights_;
};

}  // namespace termwise::korean
