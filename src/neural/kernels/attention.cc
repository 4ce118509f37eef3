#include <algorithm>

#include "neural/kernels/kernels.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "neural/kernels/attention.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace termwise::neural::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<float> kFloats;
constexpr hn::ScalableTag<uint32_t> kWords;
using Floats = hn::Vec<decltype(kFloats)>;
constexpr size_t kLanes = hn::MaxLanes(kFloats);
constexpr uint32_t kHighHalf = 0xFFFF0000;

// After this many floats, the lanes belong to the same heads again.
HWY_INLINE size_t period_of(const Heads& heads) { return std::max<size_t>(kLanes, heads.count); }

// The vectors at `at` and a period later. As bfloat16, the two share their words.
template <bool Exact>
HWY_INLINE void load_two(const float* kept, size_t at, size_t period, Floats& first, Floats& second) {
  if constexpr (Exact) {
    first = hn::LoadU(kFloats, kept + at);
    second = hn::LoadU(kFloats, kept + at + period);
  } else {
    const auto words = hn::BitCast(kWords, hn::LoadU(kFloats, kept + at / 2));
    first = hn::BitCast(kFloats, hn::ShiftLeft<16>(words));
    second = hn::BitCast(kFloats, hn::And(words, hn::Set(kWords, kHighHalf)));
  }
}

// Writes each position's unnormalised weights for the heads from `lane` on, and returns their sums.
template <bool Exact>
HWY_INLINE Floats weigh(const Heads& heads, const Attention& attention, size_t lane, float* weights) {
  const size_t period = period_of(heads);
  const size_t count = attention.positions.size();
  const size_t reach = attention.by_distance.size() / heads.lanes() / 2;
  Floats best = hn::Set(kFloats, -1e30F);
  for (size_t p = 0; p < count; ++p) {
    const float* key = attention.positions[p] + attention.offset + lane;
    const float* next_key = attention.positions[std::min(p + 2, count - 1)] + attention.offset + lane;
    const float* query = attention.query + lane;
    Floats sums[4] = {hn::Zero(kFloats), hn::Zero(kFloats), hn::Zero(kFloats), hn::Zero(kFloats)};
    for (size_t at = 0; at < heads.width; at += 4 * period) {
      // Keys and values have left the cache since the last step, and lie too far apart for it to guess.
      for (const float* soon : {next_key + at / 2, key + heads.kept_size() / 2 + at / 2}) {
        __builtin_prefetch(soon, 0, 2);
        __builtin_prefetch(soon + period, 0, 2);
      }
      Floats keys[4];
      load_two<Exact>(key, at, period, keys[0], keys[1]);
      load_two<Exact>(key, at + 2 * period, period, keys[2], keys[3]);
      for (size_t i = 0; i < 4; ++i)
        sums[i] = hn::MulAdd(keys[i], hn::LoadU(kFloats, query + at + i * period), sums[i]);
    }
    Floats score = hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3]));
    for (uint32_t apart = heads.count; apart < kLanes; apart *= 2) {
      const auto others = hn::IndicesFromVec(kFloats, hn::Xor(hn::Iota(kWords, 0), hn::Set(kWords, apart)));
      score = hn::Add(score, hn::TableLookupLanes(score, others));
    }
    if (reach > 0) {
      const size_t row = std::clamp(p + reach, attention.position, attention.position + 2 * reach);
      score = hn::Add(
          score,
          hn::LoadU(kFloats, &attention.by_distance[(row - attention.position) * heads.lanes() + lane]));
    }
    hn::StoreU(score, kFloats, weights + p * kLanes);
    best = hn::Max(best, score);
  }
  Floats sum = hn::Zero(kFloats);
  for (size_t p = 0; p < count; ++p) {
    // The floor keeps out subnormal numbers, which are slow.
    const Floats gap =
        hn::Max(hn::Sub(hn::LoadU(kFloats, weights + p * kLanes), best), hn::Set(kFloats, -40));
    const Floats weight = hn::Exp(kFloats, gap);
    hn::StoreU(weight, kFloats, weights + p * kLanes);
    sum = hn::Add(sum, weight);
  }
  return sum;
}

template <bool Exact>
void attend_as(const Heads& heads, const Attention& attention, float* weights, float* out) {
  const size_t period = period_of(heads);
  for (size_t lane = 0; lane < period; lane += kLanes) {
    const Floats factor = hn::Div(hn::Set(kFloats, 1), weigh<Exact>(heads, attention, lane, weights));
    const auto head = hn::And(hn::Iota(kWords, lane), hn::Set(kWords, heads.count - 1));
    const Floats of_used = hn::IfThenElseZero(
        hn::RebindMask(kFloats, hn::Lt(head, hn::Set(kWords, heads.count - heads.unused))), factor);
    for (size_t p = 0; attention.looks != nullptr && p < attention.positions.size(); ++p)
      attention.looks[p] +=
          hn::ReduceSum(kFloats, hn::Mul(hn::LoadU(kFloats, weights + p * kLanes), of_used));
    for (size_t p = 0; attention.by_head != nullptr && p < attention.positions.size(); ++p)
      hn::StoreU(hn::Mul(hn::LoadU(kFloats, weights + p * kLanes), factor), kFloats,
                 attention.by_head + p * heads.lanes() + lane);
    const size_t offset = attention.offset + heads.kept_size() / 2 + lane;
    for (size_t at = 0; at < heads.width; at += 8 * period) {
      Floats sums[8];
      for (Floats& sum : sums) sum = hn::Zero(kFloats);
      for (size_t p = 0; p < attention.positions.size(); ++p) {
        const Floats weight = hn::LoadU(kFloats, weights + p * kLanes);
#pragma GCC unroll 4
        for (size_t i = 0; i < 8; i += 2) {
          Floats first;
          Floats second;
          load_two<Exact>(attention.positions[p] + offset, at + i * period, period, first, second);
          sums[i] = hn::MulAdd(first, weight, sums[i]);
          sums[i + 1] = hn::MulAdd(second, weight, sums[i + 1]);
        }
      }
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; ++i)
        hn::StoreU(hn::Mul(sums[i], factor), kFloats, out + lane + at + i * period);
    }
  }
}

}  // namespace

void keep(const Heads& heads, const float* key_and_value, float* kept) {
  if (heads.exact) {
    std::copy_n(key_and_value, heads.kept_size(), kept);
    return;
  }
  const auto rounded = [&](size_t at) HWY_ATTR {
    return hn::Add(hn::BitCast(kWords, hn::LoadU(kFloats, key_and_value + at)), hn::Set(kWords, 0x8000));
  };
  const size_t period = period_of(heads);
  for (size_t at = 0; at < 2 * size_t{heads.width}; at += 2 * period) {
    for (size_t lane = 0; lane < period; lane += kLanes) {
      const auto words = hn::OrAnd(hn::ShiftRight<16>(rounded(at + lane)), rounded(at + period + lane),
                                   hn::Set(kWords, kHighHalf));
      hn::StoreU(hn::BitCast(kFloats, words), kFloats, kept + at / 2 + lane);
    }
  }
}

void attend(const Heads& heads, const Attention& attention, float* scratch, float* out) {
  (heads.exact ? attend_as<true> : attend_as<false>)(heads, attention, scratch, out);
}

}  // namespace termwise::neural::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace termwise::neural {

HWY_EXPORT(keep);
HWY_EXPORT(attend);

void keep(const Heads& heads, const float* key_and_value, float* kept) {
  HWY_DYNAMIC_DISPATCH(keep)(heads, key_and_value, kept);
}

void attend(const Heads& heads, const Attention& attention, float* scratch, float* out) {
  HWY_DYNAMIC_DISPATCH(attend)(heads, attention, scratch, out);
}

}  // namespace termwise::neural
#endif
