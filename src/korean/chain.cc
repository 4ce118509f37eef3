#include "korean/chain.h"

#include <algorithm>

namespace termwise::korean {

void Chain::ways_into(size_t step, size_t state, std::span<const double> reached,
                      std::vector<double>& ways) const {
  ways.resize(steps_[step - 1].states);
  for (size_t previous = 0; previous < ways.size(); ++previous)
    ways[previous] = reached[steps_[step - 1].first_state + previous] * weight(step, previous, state);
}

std::vector<uint8_t> Chain::sample(Random& random) const {
  std::vector<uint8_t> states(steps_.size() - 1);
  std::vector<double> ways;
  for (size_t step = states.size(); step > 1; --step) {
    ways_into(step, states[step - 1], forward_, ways);
    states[step - 2] = static_cast<uint8_t>(draw_weighted(random, ways));
  }
  return states;
}

std::vector<uint8_t> Chain::best() const {
  std::vector<double> reached(forward_.size(), 1);
  std::vector<double> ways;
  for (size_t step = 1; step < steps_.size(); ++step) {
    const std::span<double> row = std::span(reached).subspan(steps_[step].first_state, steps_[step].states);
    for (size_t state = 0; state < row.size(); ++state) {
      ways_into(step, state, reached, ways);
      row[state] = std::ranges::max(ways);
    }
    for (const double highest = std::ranges::max(row); double& share : row) share /= highest;
  }
  std::vector<uint8_t> states(steps_.size() - 1);
  for (size_t step = states.size(); step > 1; --step) {
    ways_into(step, states[step - 1], reached, ways);
    states[step - 2] = static_cast<uint8_t>(std::ranges::max_element(ways) - ways.begin());
  }
  return states;
}

std::vector<double> Chain::marginals() const {
  std::vector<double> marginals(forward_.size());
  marginals.back() = 1;
  std::vector<double> ways;
  for (size_t step = steps_.size() - 1; step > 1; --step) {
    for (size_t state = 0; state < steps_[step].states; ++state) {
      ways_into(step, state, forward_, ways);
      const double total = std::accumulate(ways.begin(), ways.end(), 0.0);
      for (size_t previous = 0; total > 0 && previous < ways.size(); ++previous)
        marginals[steps_[step - 1].first_state + previous] +=
            marginals[steps_[step].first_state + state] * (ways[previous] / total);
    }
  }
  marginals.erase(marginals.begin());
  return marginals;
}

}  // namespace termwise::korean
