#include "align/diagonal.h"

#include <algorithm>
#include <cmath>

namespace termwise::align {
namespace {

// Sums over linked outputs: of the distance under the posterior, and of its mean and variance under the
// prior.
enum Statistic : uint8_t { kObserved, kExpected, kVariance };
constexpr double kMostTension = 14;

float position(size_t index, size_t length) {
  return (static_cast<float>(index) + 0.5F) / static_cast<float>(length);
}

}  // namespace

void Diagonal::infer(Trellis& trellis, std::span<double> statistics) const {
  const size_t n = trellis.states.size();
  const auto tension = static_cast<float>(tension_);
  // exp(-t |x - y|) is the smaller of exp(t x) / exp(t y) and its inverse, so one exp for each word is
  // enough.
  trellis.scratch.resize(3 * n);
  float* rising = trellis.scratch.data();
  float* falling = rising + n;
  float* prior = falling + n;
  for (size_t i = 0; i < n; ++i) {
    rising[i] = std::exp(tension * position(i, n));
    falling[i] = 1 / rising[i];
  }
  for (size_t j = 0; j < trellis.outputs; ++j) {
    const float y = position(j, trellis.outputs);
    const float up = std::exp(tension * y);
    const float down = 1 / up;
    float* row = trellis.row(j);
    float prior_sum = 0;
    float linked = 0;
    for (size_t i = 0; i < n; ++i) {
      prior[i] = std::min(rising[i] * down, falling[i] * up);
      prior_sum += prior[i];
      linked += row[i] *= prior[i];
    }
    const float unlinked = trellis.unlinked[j] * unlinked_prior_ / (1 - unlinked_prior_) * prior_sum;
    const float scale = 1 / (linked + unlinked);
    for (size_t i = 0; i < n; ++i) row[i] *= scale;
    trellis.unlinked[j] = unlinked * scale;
    if (statistics.empty()) continue;
    double mean = 0;
    double square = 0;
    for (size_t i = 0; i < n; ++i) {
      const double distance = std::abs(position(i, n) - y);
      statistics[kObserved] += row[i] * distance;
      mean += prior[i] / prior_sum * distance;
      square += prior[i] / prior_sum * distance * distance;
    }
    statistics[kExpected] += linked * scale * mean;
    statistics[kVariance] += linked * scale * (square - mean * mean);
  }
}

void Diagonal::update(std::span<const double> statistics) {
  if (statistics[kVariance] <= 0) return;
  const double newton_step = (statistics[kExpected] - statistics[kObserved]) / statistics[kVariance];
  tension_ = std::clamp(tension_ + newton_step, 0.0, kMostTension);
}

}  // namespace termwise::align
