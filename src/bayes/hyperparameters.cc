#include "bayes/hyperparameters.h"

#include <cmath>
#include <map>

namespace termwise::bayes {
namespace {

constexpr int kRounds = 4;
constexpr double kWidestLogStrength = 20;

// The logarithm of x (x + 1) ... (x + n - 1).
double log_rising(double x, double n) {
  int sign = 0;  // std::lgamma writes this to a global
  return ::lgamma_r(x + n, &sign) - ::lgamma_r(x, &sign);
}

// How often each number occurs. The probability of a seating depends on nothing else.
class Histograms {
 public:
  explicit Histograms(std::span<const Restaurant> restaurants) {
    for (const Restaurant& restaurant : restaurants) {
      if (restaurant.customers() == 0) continue;
      ++customers_[restaurant.customers()];
      ++tables_[restaurant.tables()];
      for (const auto& [dish, seating] : restaurant.dishes()) {
        for (const auto [size, tables] : seating.groups) sizes_[size] += tables;
      }
    }
  }

  double log_likelihood(double discount, double strength) const {
    double sum = 0;
    for (const auto& [n, count] : customers_) sum -= count * log_rising(strength, n);
    for (const auto& [n, count] : tables_)
      sum += count * (n * std::log(discount) + log_rising(strength / discount, n));
    for (const auto& [n, count] : sizes_) sum += count * log_rising(1 - discount, n - 1);
    return sum;
  }

 private:
  std::map<uint32_t, double> customers_;
  std::map<uint32_t, double> tables_;
  std::map<uint32_t, double> sizes_;
};

template <class LogDensity>
double slice_sample(double x, double low, double high, const LogDensity& log_density, Random& random) {
  const double level = log_density(x) + std::log(draw_uniform(random));
  while (true) {
    const double next = low + draw_uniform(random) * (high - low);
    if (next == x || log_density(next) > level) return next;
    (next < x ? low : high) = next;
  }
}

}  // namespace

void resample(PitmanYor& prior, std::span<const Restaurant> restaurants, Random& random) {
  const Histograms seating(restaurants);
  const auto of_discount = [&](double x) { return seating.log_likelihood(x, prior.strength); };
  const auto of_log_strength = [&](double x) {
    return seating.log_likelihood(prior.discount, std::exp(x)) - std::exp(x) + x;
  };
  for (int round = 0; round < kRounds; ++round) {
    prior.discount = slice_sample(prior.discount, 0, 1, of_discount, random);
    prior.strength = std::exp(slice_sample(std::log(prior.strength), -kWidestLogStrength, kWidestLogStrength,
                                           of_log_strength, random));
  }
}

}  // namespace termwise::bayes
