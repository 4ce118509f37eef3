// Seeded random numbers that are the same with every standard library.
#pragma once

#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <numeric>
#include <random>
#include <span>
#include <vector>

namespace termwise {

using Random = std::mt19937_64;

inline double draw_normal(Random& random) { return boost::random::normal_distribution<>()(random); }

// Above 0 and below 1.
inline double draw_uniform(Random& random) { return (static_cast<double>(random() >> 12) + 0.5) * 0x1p-52; }

// An index, in proportion to the weights.
inline size_t draw_weighted(Random& random, std::span<const double> weights) {
  double left = draw_uniform(random) * std::accumulate(weights.begin(), weights.end(), 0.0);
  size_t chosen = 0;
  for (size_t i = 0; i < weights.size() && left >= 0; ++i) {
    if (weights[i] > 0) chosen = i;
    left -= weights[i];
  }
  return chosen;
}

inline size_t draw_below(Random& random, size_t limit) {
  return boost::random::uniform_int_distribution<size_t>(0, limit - 1)(random);
}

template <class T>
void shuffle(std::vector<T>& items, Random& random) {
  for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[draw_below(random, i)]);
}

}  // namespace termwise
