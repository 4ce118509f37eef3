#include <cmath>

#include "neural/kernels/kernels.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "neural/kernels/rows.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace termwise::neural::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<float> kFloats;
using Floats = hn::Vec<decltype(kFloats)>;
constexpr size_t kLanes = hn::MaxLanes(kFloats);

// The sum of term(i) over the vectors of a padded row.
template <class Term>
HWY_INLINE float sum_of(size_t size, const Term& term) {
  Floats even = hn::Zero(kFloats);
  Floats odd = even;
  for (size_t i = 0; i < size; i += 2 * kLanes) {
    even = hn::Add(even, term(i));
    odd = hn::Add(odd, term(i + kLanes));
  }
  return hn::ReduceSum(kFloats, hn::Add(even, odd));
}

}  // namespace

void normalize(const Norm& norm, size_t width, float epsilon, const float* row, float* out) {
  const size_t size = norm.gain.size();
  const bool centres = !norm.bias.empty();
  const float mean =
      centres ? sum_of(size, [&](size_t i) HWY_ATTR { return hn::LoadU(kFloats, row + i); }) / width : 0;
  const auto centred = [&](size_t i)
                           HWY_ATTR { return hn::Sub(hn::LoadU(kFloats, row + i), hn::Set(kFloats, mean)); };
  const float squares = sum_of(size, [&](size_t i) HWY_ATTR { return hn::Mul(centred(i), centred(i)); });
  const float variance = std::max(squares - (size - width) * mean * mean, 0.0F) / width;
  const Floats factor = hn::Set(kFloats, 1 / std::sqrt(variance + epsilon));
  for (size_t i = 0; i < size; i += kLanes) {
    const Floats bias = centres ? hn::LoadU(kFloats, &norm.bias[i]) : hn::Zero(kFloats);
    hn::StoreU(hn::MulAdd(hn::Mul(centred(i), factor), hn::LoadU(kFloats, &norm.gain[i]), bias), kFloats,
               out + i);
  }
}

float dot_floats(std::span<const float> row, const float* other) {
  return sum_of(row.size(), [&](size_t i) HWY_ATTR {
    return hn::Mul(hn::LoadU(kFloats, &row[i]), hn::LoadU(kFloats, other + i));
  });
}

float dot_bytes(std::span<const float> row, const int8_t* other) {
  return sum_of(row.size(), [&](size_t i) HWY_ATTR {
    const auto bytes = hn::LoadU(hn::Rebind<int8_t, decltype(kFloats)>(), other + i);
    return hn::Mul(hn::LoadU(kFloats, &row[i]),
                   hn::ConvertTo(kFloats, hn::PromoteTo(hn::ScalableTag<int32_t>(), bytes)));
  });
}

}  // namespace termwise::neural::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace termwise::neural {

HWY_EXPORT(normalize);
HWY_EXPORT(dot_floats);
HWY_EXPORT(dot_bytes);

void normalize(const Norm& norm, size_t width, float epsilon, const float* row, float* out) {
  HWY_DYNAMIC_DISPATCH(normalize)(norm, width, epsilon, row, out);
}

float dot(std::span<const float> row, const float* other) {
  return HWY_DYNAMIC_DISPATCH(dot_floats)(row, other);
}
float dot(std::span<const float> row, const int8_t* other) {
  return HWY_DYNAMIC_DISPATCH(dot_bytes)(row, other);
}

}  // namespace termwise::neural
#endif
