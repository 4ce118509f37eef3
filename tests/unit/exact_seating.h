// The probability of draws from Pitman-Yor processes, summed over every way to seat them.
#pragma once

#include <map>

#include "bayes/restaurant.h"
#include "support.h"

namespace termwise {

struct ExactDraw {
  // A new table in one restaurant draws from the next, and in the last from the base.
  std::vector<std::pair<std::string, bayes::PitmanYor>> restaurants;
  std::string dish;
  double base;
};

class ExactSeating {
 public:
  static double probability(const std::vector<ExactDraw>& draws) { return ExactSeating().seat(draws, 0); }

 private:
  double seat(std::span<const ExactDraw> draws, size_t level) {
    if (draws.empty()) return 1;
    const ExactDraw& draw = draws[0];
    if (level == draw.restaurants.size()) return draw.base * seat(draws.subspan(1), 0);
    const auto [discount, strength] = draw.restaurants[level].second;
    std::vector<std::pair<std::string, int>>& tables = tables_[draw.restaurants[level].first];
    double total = strength;
    for (const auto& [dish, size] : tables) total += size;
    double sum = 0;
    const size_t count = tables.size();
    for (size_t t = 0; t < count; ++t) {
      if (tables[t].first != draw.dish) continue;
      const double weight = tables[t].second++ - discount;
      sum += weight * seat(draws.subspan(1), 0);
      --tables[t].second;
    }
    tables.emplace_back(draw.dish, 1);
    sum += (strength + discount * static_cast<double>(count)) * seat(draws, level + 1);
    tables.pop_back();
    return sum / total;
  }

  std::map<std::string, std::vector<std::pair<std::string, int>>> tables_;
};

// Half the sum of the differences between two distributions, each given by weights.
template <class State>
double total_variation(const std::map<State, double>& exact, std::map<State, double> sampled) {
  const auto sum = [](const auto& weights) {
    double total = 0;
    for (const auto& [state, weight] : weights) total += weight;
    return total;
  };
  const double exact_total = sum(exact);
  const double sampled_total = sum(sampled);
  double shared = 0;
  for (const auto& [state, weight] : exact)
    shared += std::min(weight / exact_total, sampled[state] / sampled_total);
  return 1 - shared;
}

}  // namespace termwise
