// The softmax over a row of logits, for one warp: its loss in training, and its best pieces in a search.
#pragma once

#include "warp.h"

namespace termwise::libtorch::cuda {

TERMWISE_DEVICE Eight logits_at(const Logits& k, int row, int column) {
  const Eight logits = load(k.logits, row, column) + load(k.bias, 0, column);
  return eight([&](int i) { return column + i < k.width ? logits[i] : kLowest; });
}

// Calls also(column, logits) for each of the lane's parts on the way.
template <class Also>
TERMWISE_DEVICE float log_sum_of(const Logits& k, int row, const Also& also) {
  float top = kLowest;
  float sum = 0;
  TERMWISE_UNROLL_4
  for (int column = lane() * kEight; column < k.width; column += kChunk) {
    const Eight logits = logits_at(k, row, column);
    const float earlier = top;
    TERMWISE_UNROLL
    for (int i = 0; i < kEight; ++i) top = fmaxf(top, logits[i]);
    sum = sum * exp_of(earlier - top) + sum_of(eight([&](int i) { return exp_of(logits[i] - top); }));
    also(column, logits);
  }
  const float highest = highest_over(kLanes, top);
  return highest + logf(sum_over(kLanes, sum * exp_of(top - highest)));
}

// A second pass writes the gradient over the logits.
TERMWISE_DEVICE void run(const Score& k, int row) {
  const int label = k.labels[row];
  float total = 0;
  float own = 0;
  const float log_sum = log_sum_of(k, row, [&](int column, const Eight& logits) {
    total += sum_of(eight([&](int i) { return column + i < k.width ? logits[i] : 0; }));
    if (label >= column && label < column + kEight)
      own = sum_of(eight([&](int i) { return column + i == label ? logits[i] : 0; }));
  });
  const float plain = log_sum - sum_over(kLanes, own);
  const float smoothed =
      (1 - k.smoothing) * plain + k.smoothing * (log_sum - sum_over(kLanes, total) / k.width);
  if (lane() < 2) k.losses[2 * row + lane()] = label < 0 ? 0 : (lane() == 0 ? smoothed : plain);
  TERMWISE_UNROLL_4
  for (int column = lane() * kEight; column < k.logits.stride; column += kChunk) {
    const Eight logits = logits_at(k, row, column);
    const auto gradient = [&](int i) {
      const float wanted = k.smoothing / k.width + (column + i == label ? 1 - k.smoothing : 0);
      return label < 0 || column + i >= k.width ? 0 : exp_of(logits[i] - log_sum) - wanted;
    };
    store(eight(gradient), k.logits, row, column);
  }
}

// Among equal logits, the first column counts as the best.
struct Candidate {
  float logit = -INFINITY;
  int column = 0;

  TERMWISE_DEVICE bool beats(const Candidate& other) const {
    return logit > other.logit || (logit == other.logit && column < other.column);
  }
  TERMWISE_DEVICE Candidate best_of_warp() const {
    Candidate best = *this;
    for (int mask = 1; mask < kLanes; mask *= 2) {
      const float other_logit = exchange(best.logit, mask);
      const Candidate other{other_logit, static_cast<int>(as_bits(exchange(as_float(best.column), mask)))};
      if (other.beats(best)) best = other;
    }
    return best;
  }
};

// Each lane keeps the best of its columns. When that is taken, all lanes look through those for the next.
TERMWISE_DEVICE void run(const Choose& k, int row) {
  Candidate own;
  const float log_sum = log_sum_of(k, row, [&](int column, const Eight& logits) {
    TERMWISE_UNROLL
    for (int i = 0; i < kEight; ++i) {
      if (logits[i] > own.logit) own = {logits[i], column + i};
    }
  });
  if (lane() == 0) k.log_sums[row] = log_sum;
  for (int place = 0; place < k.wanted; ++place) {
    const Candidate taken = own.best_of_warp();
    if (lane() == 0) k.logs[row * k.wanted + place] = taken.logit - log_sum;
    if (lane() == 0) k.columns[row * k.wanted + place] = taken.column;
    const int owner = taken.column % kChunk / kEight;
    Candidate next;
    TERMWISE_UNROLL_4
    for (int column = lane() * kChunk + owner * kEight; column < k.width; column += kLanes * kChunk) {
      const Eight logits = logits_at(k, row, column);
      TERMWISE_UNROLL
      for (int i = 0; i < kEight; ++i) {
        const Candidate other{logits[i], column + i};
        if (taken.beats(other) && other.beats(next)) next = other;
      }
    }
    next = next.best_of_warp();
    if (lane() == owner) own = next;
  }
}

}  // namespace termwise::libtorch::cuda
