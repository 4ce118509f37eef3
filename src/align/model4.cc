#include "align/model4.h"

#include <numeric>
#include <utility>

namespace termwise::align {
namespace {

// In counts: how much evidence it takes to move a distribution from the mean.
constexpr double kFertilitySmoothing = 20;
constexpr double kJumpSmoothing = 100;
// The model allows at most half of the outputs to be unlinked. Real text breaks that, and pays this a word.
constexpr double kExcessRatio = 1e-6;

}  // namespace

Model4::Model4(std::span<const uint8_t> state_classes, std::span<const uint8_t> output_classes)
    : state_classes_(state_classes),
      output_classes_(output_classes),
      probabilities_(fertility(static_cast<WordId>(state_classes.size()), 0), 1),
      counts_(probabilities_.size()) {}

double Model4::spurious_ratio(size_t unlinked, size_t outputs) {
  if (2 * unlinked > outputs) return kExcessRatio;
  const auto k = static_cast<double>(unlinked);
  const auto m = static_cast<double>(outputs);
  return (m - 2 * k + 2) * (m - 2 * k + 1) / ((m - k + 1) * k) * kSpurious /
         ((1 - kSpurious) * (1 - kSpurious));
}

void Model4::add(std::span<const Count> counts) {
  for (const auto [parameter, weight] : counts) counts_[parameter] += weight;
}

void Model4::update() {
  estimate(0, kFollowers, kJumps, kJumpSmoothing);
  estimate(kFollowers, kFertilities, kJumps, kJumpSmoothing);
  estimate(kFertilities, counts_.size(), kMostFertility + 1, kFertilitySmoothing);
}

void Model4::estimate(size_t begin, size_t end, size_t outcomes, double smoothing) {
  std::vector<double> mean(outcomes, 1);
  for (size_t i = begin; i < end; ++i) mean[(i - begin) % outcomes] += counts_[i] = std::max(counts_[i], 0.0);
  const double all = std::accumulate(mean.begin(), mean.end(), 0.0);
  for (size_t row = begin; row < end; row += outcomes) {
    const std::span<double> counts = std::span(counts_).subspan(row, outcomes);
    const double total = std::accumulate(counts.begin(), counts.end(), smoothing);
    for (size_t i = 0; i < outcomes; ++i)
      probabilities_[row + i] =
          static_cast<float>((std::exchange(counts[i], 0) + smoothing * mean[i] / all) / total);
  }
}

}  // namespace termwise::align
