#include "align/hmm.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace termwise::align {
namespace {

// Longer jumps share the weight of this one.
constexpr int kLongestJump = 10;
constexpr size_t kJumps = 2 * kLongestJump + 1;
// Classes 2 and up are the most frequent words.
constexpr uint16_t kCommonClass = 0;
constexpr uint16_t kStartClass = 1;
constexpr size_t kClasses = 128;
// In jumps: how much evidence it takes to move a word's distribution from the common one.
constexpr double kSmoothing = 20;

// In a longer sentence, each block of states has a band of others within this margin. All jumps from beyond
// it are longest ones, so they are summed once for the block.
constexpr size_t kLongestDense = 64;
constexpr size_t kBlock = 4 * kLanes;
constexpr size_t kMargin = 2 * kLanes;
static_assert(kMargin >= kLongestJump);

using Lanes = float __attribute__((vector_size(kLanes * sizeof(float)), aligned(sizeof(float)), may_alias));

// A sum of `count` rows, each times its weight. The steps are from one to the next.
struct Weighted {
  const float* weights;
  const float* rows;
  size_t count;
  size_t row_step;
  size_t weight_step = 1;
};

// Each addition waits for the last one to the same sum, so several sums go side by side.
template <size_t Count>
[[gnu::always_inline]] inline void add_up_some(const Weighted& sum, size_t first, float* out) {
  Lanes sums[Count] = {};
  for (size_t k = 0; k < sum.count; ++k) {
    for (size_t i = 0; i < Count; ++i)
      sums[i] += sum.weights[k * sum.weight_step] *
                 reinterpret_cast<const Lanes*>(sum.rows + k * sum.row_step + first)[i];
  }
  for (size_t i = 0; i < Count; ++i) reinterpret_cast<Lanes*>(out + first)[i] = sums[i];
}

// The columns from `begin` to `end`.
[[gnu::always_inline]] inline void add_up(const Weighted& sum, size_t begin, size_t end, float* out) {
  for (size_t i = begin; i < end; i += kBlock) {
    switch ((end - i) / kLanes) {
      case 1:
        add_up_some<1>(sum, i, out);
        break;
      case 2:
        add_up_some<2>(sum, i, out);
        break;
      case 3:
        add_up_some<3>(sum, i, out);
        break;
      default:
        add_up_some<4>(sum, i, out);
    }
  }
}

[[gnu::always_inline]] inline Lanes& lanes(float* at) { return *reinterpret_cast<Lanes*>(at); }

[[gnu::always_inline]] inline float dot(const float* a, const float* b, size_t stride) {
  Lanes sum{};
  for (size_t i = 0; i < stride; i += kLanes) {
    sum += *reinterpret_cast<const Lanes*>(a + i) * *reinterpret_cast<const Lanes*>(b + i);
  }
  return ((sum[0] + sum[4]) + (sum[1] + sum[5])) + ((sum[2] + sum[6]) + (sum[3] + sum[7]));
}

// Row k of a matrix is state k, and row n is the start. An unlinked output leaves the model where it was, so
// "being at k" covers both state k and the empty word after it.
struct Tables {
  size_t n;
  size_t stride;
  size_t wide;      // a padded row of n + 1
  float* jumps;     // [n + 1][stride]
  float* reversed;  // [n][wide], the transpose
  float* expected;  // [n + 1][stride]; times `jumps`, the expected counts
  float* to_end;    // [wide]
  float* at;        // [outputs + 1][wide]: forward probabilities, scaled to sum to 1
  float* arriving;  // [outputs][stride]: the part of them that is a link
  float* leaving;   // [outputs][stride]: the backward probabilities with the emissions
  float* backward;  // [wide]
  float* carried;   // [wide]
  float* ones;      // [stride]
  float* scales;    // [outputs]

  explicit Tables(Trellis& trellis)
      : n(trellis.states.size()), stride(trellis.stride), wide((n + kLanes) / kLanes * kLanes) {
    const size_t m = trellis.outputs;
    trellis.scratch.assign(2 * (n + 1) * stride + (n + m + 4) * wide + (2 * m + 1) * stride + m, 0);
    float* next = trellis.scratch.data();
    const auto take = [&](size_t size) { return std::exchange(next, next + size); };
    jumps = take((n + 1) * stride);
    reversed = take(n * wide);
    expected = take((n + 1) * stride);
    to_end = take(wide);
    at = take((m + 1) * wide);
    arriving = take(m * stride);
    leaving = take(m * stride);
    backward = take(wide);
    carried = take(wide);
    ones = take(stride);
    scales = take(m);
    std::fill_n(ones, stride, 1);
  }

  // From each state, the longest jump backwards and forwards.
  float* to_first() const { return reversed; }
  float* to_last() const { return reversed + (n - 1) * wide; }
  std::pair<size_t, size_t> band(size_t block) const {
    return {std::max(block, kMargin) - kMargin, std::min(block + kBlock + kMargin, n)};
  }
};

// out = before * jumps
[[gnu::always_inline]] inline void jump(const Tables& t, float* before, float* out) {
  if (t.n <= kLongestDense) return add_up({before, t.jumps, t.n + 1, t.stride}, 0, t.stride, out);
  const float start = std::exchange(before[t.n], 0);
  for (size_t block = 0; block < t.stride; block += kBlock) {
    const auto [low, high] = t.band(block);
    const size_t end = std::min(block + kBlock, t.stride);
    add_up({before + low, t.jumps + low * t.stride, high - low, t.stride}, block, end, out);
    const float far = dot(before, t.to_last(), low) +
                      (high < t.n ? dot(before + high, t.to_first() + high, t.stride - high) : 0);
    for (size_t i = block; i < end; i += kLanes)
      lanes(out + i) += far + start * lanes(t.jumps + t.n * t.stride + i);
  }
  before[t.n] = start;
}

// out = jumps * leaving
[[gnu::always_inline]] inline void jump_back(const Tables& t, const float* leaving, float* out) {
  if (t.n <= kLongestDense) return add_up({leaving, t.reversed, t.n, t.wide}, 0, t.wide, out);
  for (size_t block = 0; block < t.stride; block += kBlock) {
    const auto [low, high] = t.band(block);
    const size_t end = std::min(block + kBlock, t.stride);
    add_up({leaving + low, t.reversed + low * t.wide, high - low, t.wide}, block, end, out);
    const float behind = dot(leaving, t.ones, low);
    const float ahead = high < t.n ? dot(leaving + high, t.ones, t.stride - high) : 0;
    for (size_t k = block; k < end; k += kLanes)
      lanes(out + k) += behind * lanes(t.to_first() + k) + ahead * lanes(t.to_last() + k);
  }
  out[t.n] = dot(leaving, t.jumps + t.n * t.stride, t.stride);
}

#if defined(__x86_64__)
[[gnu::target_clones("avx2", "default")]]
#endif
void forward_backward(Trellis& trellis, const Tables& t, float unlinked_prior, bool count_jumps) {
  const size_t n = t.n;
  t.at[n] = 1;
  for (size_t j = 0; j < trellis.outputs; ++j) {
    float* before = t.at + j * t.wide;
    float* after = t.at + (j + 1) * t.wide;
    float* arriving = t.arriving + j * t.stride;
    float* emission = trellis.row(j);
    jump(t, before, arriving);
    const float stay = trellis.unlinked[j] *= unlinked_prior;
    const float scale = t.scales[j] = 1 / (dot(arriving, emission, t.stride) + stay);
    for (size_t k = 0; k < t.wide; k += kLanes) lanes(after + k) = lanes(before + k) * stay * scale;
    for (size_t i = 0; i < t.stride; i += kLanes)
      lanes(after + i) += lanes(arriving + i) *= lanes(emission + i) * scale;
  }
  const float ending = 1 / dot(t.at + trellis.outputs * t.wide, t.to_end, t.wide);
  for (size_t k = 0; k < t.wide; ++k) t.backward[k] = t.to_end[k] * ending;
  for (size_t j = trellis.outputs; j-- > 0;) {
    float* row = trellis.row(j);
    float* leaving = t.leaving + j * t.stride;
    const float scale = t.scales[j];
    const float stay = trellis.unlinked[j] * scale;
    trellis.unlinked[j] = stay * dot(t.at + j * t.wide, t.backward, t.wide);
    for (size_t i = 0; i < t.stride; i += kLanes) {
      lanes(leaving + i) = lanes(row + i) * (lanes(t.backward + i) * scale);
      lanes(row + i) = lanes(t.arriving + j * t.stride + i) * lanes(t.backward + i);
    }
    jump_back(t, leaving, t.carried);
    for (size_t k = 0; k < t.wide; k += kLanes)
      lanes(t.backward + k) = lanes(t.carried + k) + stay * lanes(t.backward + k);
  }
  // A long sentence has jumps to spare, so only those of evenly spaced outputs are counted.
  const size_t step = (n + kLongestDense - 1) / kLongestDense;
  for (size_t k = 0; count_jumps && k <= n; ++k) {
    add_up({t.at + k, t.leaving, (trellis.outputs + step - 1) / step, step * t.stride, step * t.wide}, 0,
           t.stride, t.expected + k * t.stride);
  }
}

}  // namespace

Hmm::Hmm(const Text& text, float unlinked_prior)
    : unlinked_prior_(unlinked_prior),
      class_of_word_(text.vocabulary.size(), kCommonClass),
      weights_(kClasses * kJumps) {
  const std::vector<size_t> counts = text.word_counts();
  std::vector<WordId> words(counts.size());
  std::iota(words.begin(), words.end(), 0);
  std::ranges::stable_sort(words, std::greater(), [&](WordId word) { return counts[word]; });
  for (size_t rank = 0; rank < std::min(words.size(), kClasses - 2); ++rank) {
    class_of_word_[words[rank]] = static_cast<uint16_t>(rank + 2);
  }
  for (size_t i = 0; i < weights_.size(); ++i) {
    const int jump = static_cast<int>(i % kJumps) - kLongestJump;
    weights_[i] = std::pow(1 + static_cast<float>(std::abs(jump - 1)), -1.5F);
  }
}

size_t Hmm::slot(Words states, int from, int to) const {
  const size_t word_class = from < 0 ? kStartClass : class_of_word_[states[from]];
  return word_class * kJumps + std::clamp(to - from, -kLongestJump, kLongestJump) + kLongestJump;
}

void Hmm::infer(Trellis& trellis, std::span<double> statistics) const {
  const Tables t(trellis);
  const int n = static_cast<int>(t.n);
  const auto row_of = [&](int from) { return from < 0 ? t.n : static_cast<size_t>(from); };
  for (int from = -1; from < n; ++from) {
    float* row = t.jumps + row_of(from) * t.stride;
    const float* by_jump = &weights_[slot(trellis.states, from, from)];
    float sum = 0;
    for (int to = 0; to < n; ++to)
      sum += row[to] = by_jump[std::clamp(to - from, -kLongestJump, kLongestJump)];
    const float scale = (1 - unlinked_prior_) / sum;
    for (int to = 0; to < n; ++to) t.reversed[to * t.wide + row_of(from)] = row[to] *= scale;
    const float end = weight(trellis.states, from, n);
    t.to_end[row_of(from)] = end / (sum + end);
  }
  forward_backward(trellis, t, unlinked_prior_, !statistics.empty());
  if (statistics.empty()) return;

  // Each jump's count, and the count that the present weights predict. Near the edges of a sentence some
  // jumps cannot be made, so counts alone would favour short ones.
  for (int from = -1; from < n; ++from) {
    const float* jumps = t.jumps + row_of(from) * t.stride;
    const float* expected = t.expected + row_of(from) * t.stride;
    const float departures = dot(jumps, expected, t.stride) / (1 - unlinked_prior_);
    for (int to = 0; to < n; ++to) {
      const size_t i = slot(trellis.states, from, to);
      statistics[2 * i] += jumps[to] * expected[to];
      statistics[2 * i + 1] += jumps[to] * departures / weights_[i];
    }
  }
}

void Hmm::update(std::span<const double> statistics) {
  for (size_t jump = 0; jump < kJumps; ++jump) {
    double count = 1;
    double exposure = 1 / weights_[jump];
    for (size_t i = jump; i < weights_.size(); i += kJumps) {
      count += statistics[2 * i];
      exposure += statistics[2 * i + 1];
    }
    const double common = count / exposure;
    for (size_t i = jump; i < weights_.size(); i += kJumps) {
      weights_[i] = static_cast<float>((statistics[2 * i] + kSmoothing) /
                                       (statistics[2 * i + 1] + kSmoothing / common));
    }
  }
}

}  // namespace termwise::align
