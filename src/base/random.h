// Seeded random numbers that are the same with every standard library.
#pragma once

#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <random>
#include <vector>

namespace termwise {

using Random = std::mt19937_64;

inline double draw_normal(Random& random) { return boost::random::normal_distribution<>()(random); }

inline size_t draw_below(Random& random, size_t limit) {
  return boost::random::uniform_int_distribution<size_t>(0, limit - 1)(random);
}

template <class T>
void shuffle(std::vector<T>& items, Random& random) {
  for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[draw_below(random, i)]);
}

}  // namespace termwise
