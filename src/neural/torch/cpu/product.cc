// Matrix products in 16-bit integers, which a processor without bfloat16 multiplies faster than floats.
//
// Each line is scaled to the same Euclidean length. By the Cauchy-Schwarz inequality, no sum then overflows
// 32 bits. A line of 2,048 values keeps about ten bits of each, where bfloat16 keeps eight.

// As in the runtime's products, GCC would copy every sum in every round.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("no-tree-pre")
#endif

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/product.cc"
#include <hwy/foreach_target.h>
#include "vectors-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace termwise::libtorch::cpu::HWY_NAMESPACE {
namespace {

constexpr hn::RebindToSigned<decltype(kFloats)> kSums;
constexpr hn::Repartition<int16_t, decltype(kFloats)> kShorts;
using Sums = hn::Vec<decltype(kSums)>;

constexpr float kLength = 32000;
// Makes up for squares that underflow.
constexpr float kLeastSquares = 1e-30F;
constexpr size_t kRows = 4;
constexpr size_t kVectors = 2;
// The pairs that are summed in one go, so that a panel stays in the first cache.
constexpr size_t kDepth = 256;
constexpr size_t kPanel = std::max(kVectors * kLanes, kUnit);

HWY_INLINE int32_t* words_of(const Factor& factor, size_t line) {
  const size_t within = factor.in_panels ? line % kPanel : 0;
  return factor.words + (line - within) * factor.pairs() + within;
}

HWY_INLINE Floats load_some(const float* from, size_t count) {
  return count >= kLanes ? load(from) : hn::LoadN(kFloats, from, count);
}

HWY_INLINE Sums rounded(Floats value, Floats factor) {
  return hn::ConvertInRangeTo(kSums, hn::Round(hn::Mul(value, factor)));
}

// Of lines whose values lie side by side.
void round_rows(Factor factor, size_t begin, size_t end) {
  // Calls body(i, first, second) for each two vectors of a line.
  const auto for_vectors = [&](size_t line, const auto& body) HWY_ATTR {
    const float* values = factor.values + line * factor.line_step;
    size_t i = 0;
    for (; i + 2 * kLanes <= factor.inner; i += 2 * kLanes)
      body(i, load(values + i), load(values + i + kLanes));
    if (const size_t left = factor.inner - i; left > 0)
      body(i, load_some(values + i, left),
           left > kLanes ? load_some(values + i + kLanes, left - kLanes) : all(0));
  };
  std::vector<int16_t> shorts(factor.inner + 2 * kLanes);
  // Rows are measured a few at a time, so that their roots overlap.
  for (size_t first = begin; first < end; first += kRows) {
    const size_t last = std::min(first + kRows, end);
    for (size_t line = first; line < last; ++line) {
      Floats squares = all(0);
      for_vectors(line, [&](size_t, Floats a, Floats b)
                            HWY_ATTR { squares = hn::Add(squares, hn::MulAdd(a, a, hn::Mul(b, b))); });
      factor.scales[line] = std::sqrt(hn::ReduceSum(kFloats, squares) + kLeastSquares) * (1 / kLength);
    }
    for (size_t line = first; line < last; ++line) {
      const Floats inverse = all(1 / factor.scales[line]);
      for_vectors(line, [&, to = shorts.data()](size_t i, Floats a, Floats b) HWY_ATTR {
        hn::StoreU(hn::OrderedDemote2To(kShorts, rounded(a, inverse), rounded(b, inverse)), kShorts, to + i);
      });
      int32_t* words = words_of(factor, line);
      if (!factor.in_panels) std::memcpy(words, shorts.data(), factor.pairs() * sizeof(int32_t));
      for (size_t pair = 0, pairs = factor.in_panels ? factor.pairs() : 0; pair < pairs; ++pair)
        std::memcpy(words + pair * kPanel, &shorts[2 * pair], sizeof(int32_t));
    }
  }
}

// Of lines that lie side by side.
void round_columns(Factor factor, size_t begin, size_t end) {
  const auto at = [&](size_t i, size_t line) HWY_ATTR {
    return i < factor.inner ? load_some(factor.values + i * factor.inner_step + line, end - line) : all(0);
  };
  std::vector<float> inverses(padded(end - begin), kLeastSquares);
  float* const own = inverses.data();
  for (size_t first = 0; first < factor.inner; first += kRows) {
    for (size_t line = begin; line < end; line += kLanes) {
      Floats squares = load(own + line - begin);
#pragma GCC unroll 4
      for (size_t i = first; i < first + kRows; ++i) squares = hn::MulAdd(at(i, line), at(i, line), squares);
      store(squares, own + line - begin);
    }
  }
  for (size_t line = begin; line < end; line += kLanes) {
    const Floats scale = hn::Div(hn::Sqrt(load(own + line - begin)), all(kLength));
    store(scale, factor.scales + line);
    store(hn::Div(all(1), scale), own + line - begin);
  }
  for (size_t first = 0; first < factor.pairs(); first += kRows) {
    for (size_t line = begin; line < end; line += kLanes) {
      const Floats inverse = load(own + line - begin);
      for (size_t pair = first; pair < std::min(first + kRows, factor.pairs()); ++pair) {
        const Sums low = rounded(at(2 * pair, line), inverse);
        const Sums high = rounded(at(2 * pair + 1, line), inverse);
        hn::StoreU(hn::OrAnd(hn::ShiftLeft<16>(high), low, hn::Set(kSums, 0xFFFF)), kSums,
                   words_of(factor, line) + pair * kPanel);
      }
    }
  }
}

HWY_INLINE void multiply_tile(const Factor& left, const Factor& right, size_t row, size_t column,
                              size_t first, float* out) {
  const size_t pair_step = left.in_panels ? kPanel : 1;
  const size_t row_step = left.in_panels ? 1 : left.pairs();
  const int32_t* own = words_of(left, row) + first * pair_step;
  const int32_t* other = words_of(right, column) + first * kPanel;
  const int32_t* const last = other + std::min(kDepth, left.pairs() - first) * kPanel;
  Sums sums[kRows][kVectors];
  Sums odd[kRows][kVectors];  // only some instruction sets use these
#pragma GCC unroll 8
  for (size_t i = 0; i < kRows * kVectors; ++i)
    sums[i / kVectors][i % kVectors] = odd[i / kVectors][i % kVectors] = hn::Zero(kSums);
#pragma GCC unroll 4
  for (; other != last; other += kPanel, own += pair_step) {
#pragma GCC unroll 8
    for (size_t i = 0; i < kRows * kVectors; ++i) {
      const size_t r = i / kVectors;
      const size_t v = i % kVectors;
      sums[r][v] = hn::ReorderWidenMulAccumulate(
          kSums, hn::BitCast(kShorts, hn::Set(kSums, own[r * row_step])),
          hn::BitCast(kShorts, hn::LoadU(kSums, other + v * kLanes)), sums[r][v], odd[r][v]);
    }
  }
  const size_t rows = left.lines - row;
  const size_t columns = right.lines;
  const float* row_scales = left.scales + row;
  const float* column_scales = right.scales;
#pragma GCC unroll 8
  for (size_t i = 0; i < kRows * kVectors; ++i) {
    const size_t r = i / kVectors;
    const size_t v = i % kVectors;
    const size_t at = column + v * kLanes;
    if (r >= rows || at >= columns) continue;
    float* to = out + (row + r) * columns + at;
    const Floats sum = hn::MulAdd(hn::ConvertTo(kFloats, hn::RearrangeToOddPlusEven(sums[r][v], odd[r][v])),
                                  hn::Mul(all(row_scales[r]), load(column_scales + at)),
                                  first > 0 ? load_some(to, columns - at) : all(0));
    at + kLanes <= columns ? store(sum, to) : hn::StoreN(sum, kFloats, to, columns - at);
  }
}

}  // namespace

void round_lines(Factor factor, size_t begin, size_t end) {
  (factor.inner_step == 1 ? round_rows : round_columns)(factor, begin, end);
}

void multiply_lines(Factor left, Factor right, float* out, size_t begin, size_t end) {
  for (size_t first = 0; first < left.pairs(); first += kDepth) {
    for (size_t block = begin; block < end; block += kLineUnit) {
      for (size_t column = 0; column < right.lines; column += kVectors * kLanes) {
        for (size_t row = block; row < std::min(block + kLineUnit, end); row += kRows)
          multiply_tile(left, right, row, column, first, out);
      }
    }
  }
}

}  // namespace termwise::libtorch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace termwise::libtorch::cpu {

HWY_EXPORT(round_lines);
HWY_EXPORT(multiply_lines);

void round_lines(const Factor& factor, size_t begin, size_t end) {
  HWY_DYNAMIC_DISPATCH(round_lines)(factor, begin, end);
}

void multiply_lines(const Factor& left, const Factor& right, float* out, size_t begin, size_t end) {
  HWY_DYNAMIC_DISPATCH(multiply_lines)(left, right, out, begin, end);
}

}  // namespace termwise::libtorch::cpu
#endif
