// Normalisation and activation, for one warp.
#pragma once

#include "warp.h"

namespace termwise::libtorch::cuda {

TERMWISE_DEVICE void run(const Normalize& k, int row) {
  const Mask mask(k.dropout, row);
  float total = 0;
  for (int column = lane() * kEight; column < k.width; column += kChunk) {
    Eight sum = load(k.stream, row, column);
    if (k.product.data != nullptr)
      sum = sum + mask.apply(load(k.product, row, column) + load(k.bias, 0, column), column);
    store(sum, k.sum, row, column);
    total += sum_of(sum);
  }
  const float mean = k.centres ? sum_over(kLanes, total) / k.width : 0;
  float squares = 0;
  for (int column = lane() * kEight; column < k.width; column += kChunk) {
    const Eight centred = load(k.sum, row, column) - mean;
    squares += sum_of(centred * centred);
  }
  const float inverse = 1 / sqrtf(sum_over(kLanes, squares) / k.width + k.epsilon);
  if (lane() < 2) k.moments[2 * row + lane()] = lane() == 0 ? mean : inverse;
  for (int column = lane() * kEight; column < k.width; column += kChunk) {
    Eight normalized = (load(k.sum, row, column) - mean) * inverse * load(k.gain, 0, column);
    if (k.centres) normalized = normalized + load(k.shift, 0, column);
    store(normalized, k.input, row, column);
    if (!k.keeps_sum) store(normalized, k.next_stream, row, column);
  }
}

TERMWISE_DEVICE void run(const NormalizeBack& k, int strip) {
  constexpr int kStrip = NormalizeBack::kStrip;
  const auto unit_of = [&](int row, int column) {
    return (load(k.sum, row, column) - k.moments[2 * row]) * k.moments[2 * row + 1];
  };
  const auto outer_of = [&](int row, int column) {
    const Eight outer = load(k.input, row, column);
    return k.keeps_sum ? outer : outer + load(k.next_stream, row, column);
  };
  // What the gradient has along the mean, and along the row itself.
  float along_mean[kStrip] = {};
  float along_row[kStrip] = {};
  for (int column = lane() * kEight; column < k.width; column += kChunk) {
    const Eight gain = load(k.gain, 0, column);
    TERMWISE_UNROLL
    for (int r = 0; r < kStrip; ++r) {
      const Eight scaled = outer_of(strip * kStrip + r, column) * gain;
      along_mean[r] += sum_of(scaled);
      along_row[r] += sum_of(scaled * unit_of(strip * kStrip + r, column));
    }
  }
  TERMWISE_UNROLL
  for (int r = 0; r < kStrip; ++r) {
    along_mean[r] = k.centres ? sum_over(kLanes, along_mean[r]) / k.width : 0;
    along_row[r] = sum_over(kLanes, along_row[r]) / k.width;
  }
  for (int column = lane() * kEight; column < k.width; column += kChunk) {
    const Eight gain = load(k.gain, 0, column);
    Eight of_bias;
    Eight of_gain;
    Eight of_shift;
    TERMWISE_UNROLL
    for (int r = 0; r < kStrip; ++r) {
      const int row = strip * kStrip + r;
      const Eight outer = outer_of(row, column);
      const Eight unit = unit_of(row, column);
      of_gain = of_gain + outer * unit;
      of_shift = of_shift + outer;
      Eight inner = (outer * gain + unit * -along_row[r] - along_mean[r]) * k.moments[2 * row + 1];
      if (k.keeps_sum) inner = inner + load(k.next_stream, row, column);
      store(inner, k.stream, row, column);
      if (k.product.data == nullptr) continue;
      inner = Mask(k.dropout, row).apply(inner, column);
      store(inner, k.product, row, column);
      of_bias = of_bias + inner;
    }
    store(of_bias, k.totals, strip, column);
    store(of_gain, k.totals, strip, k.width + column);
    store(of_shift, k.totals, strip, 2 * k.width + column);
  }
}

// Each activation is x * gate(x).
TERMWISE_DEVICE float gate(Activation::Kind kind, float x) {
  if (kind == Activation::Kind::kRelu) return x > 0 ? 1 : 0;
  if (kind == Activation::Kind::kSwish) return 1 / (1 + exp_of(-x));
  return kind == Activation::Kind::kGelu ? (1 + erff(x * 0.70710678F)) / 2 : 1;
}

TERMWISE_DEVICE float slope(Activation::Kind kind, float x) {
  const float open = gate(kind, x);
  if (kind == Activation::Kind::kSwish) return open + x * open * (1 - open);
  return kind == Activation::Kind::kGelu ? open + x * 0.39894228F * exp_of(-x * x / 2) : open;
}

TERMWISE_DEVICE void run(const Activate& k, int warp) {
  const int row = warp / k.chunks;
  const int column = warp % k.chunks * kChunk + lane() * kEight;
  if (column >= k.width) return;
  const Eight x = load(k.product, row, column) + load(k.bias, 0, column);
  store(Mask(k.dropout, row).apply(eight([&](int i) { return x[i] * gate(k.kind, x[i]); }), column), k.out,
        row, column);
}

TERMWISE_DEVICE void run(const ActivateBack& k, int warp) {
  const int strip = warp / k.chunks;
  const int column = warp % k.chunks * kChunk + lane() * kEight;
  if (column >= k.width) return;
  const Eight bias = load(k.bias, 0, column);
  Eight total;
  TERMWISE_UNROLL_4
  for (int r = 0; r < ActivateBack::kStrip; ++r) {
    const int row = strip * ActivateBack::kStrip + r;
    const Eight x = load(k.product, row, column) + bias;
    const Eight inner = Mask(k.dropout, row).apply(load(k.out, row, column), column) *
                        eight([&](int i) { return slope(k.kind, x[i]); });
    store(inner, k.inner, row, column);
    total = total + inner;
  }
  store(total, k.totals, strip, column);
}

}  // namespace termwise::libtorch::cuda
