// What the kernels share. As Highway requires, it is included once for each instruction set.
#if defined(TERMWISE_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TERMWISE_VECTORS_INL
#undef TERMWISE_VECTORS_INL
#else
#define TERMWISE_VECTORS_INL
#endif

// clang-format off
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

#include "kernels.h"

HWY_BEFORE_NAMESPACE();
namespace termwise::libtorch::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, kUnit> kFloats;
constexpr hn::RebindToUnsigned<decltype(kFloats)> kWords;
constexpr hn::Rebind<hwy::bfloat16_t, decltype(kFloats)> kHalves;
using Floats = hn::Vec<decltype(kFloats)>;
constexpr size_t kLanes = hn::MaxLanes(kFloats);

HWY_INLINE Floats all(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE void store(Floats value, float* to) { hn::StoreU(value, kFloats, to); }
HWY_INLINE void add_to(Floats value, float* to) { store(hn::Add(value, load(to)), to); }

HWY_INLINE Floats load(Values from, size_t at) {
  if (!from.half) return load(static_cast<const float*>(from.data) + at);
  return hn::PromoteTo(kFloats, hn::LoadU(kHalves, static_cast<const hwy::bfloat16_t*>(from.data) + at));
}

HWY_INLINE void store(Floats value, Values to, size_t at) {
  if (!to.half) return store(value, static_cast<float*>(to.data) + at);
  hn::StoreU(hn::DemoteTo(kHalves, value), kHalves, static_cast<hwy::bfloat16_t*>(to.data) + at);
}

// The floor keeps out subnormal numbers, which are slow.
HWY_INLINE Floats exp_of(Floats value) { return hn::Exp(kFloats, hn::Max(value, all(-40))); }

class Dropper {
 public:
  HWY_INLINE explicit Dropper(Dropout dropout)
      : seed_(dropout.seed),
        threshold_(static_cast<uint32_t>(dropout.rate * 0x1p32)),
        factor_(1 / (1 - dropout.rate)) {}

  // The hash is Wellons's lowbias32, without its last shift.
  HWY_INLINE Floats operator()(Floats value, size_t at) const {
    if (threshold_ == 0) return value;
    auto bits = hn::Add(hn::Iota(kWords, 0), hn::Set(kWords, seed_ + static_cast<uint32_t>(at)));
    bits = hn::Mul(hn::Xor(bits, hn::ShiftRight<16>(bits)), hn::Set(kWords, 0x7feb352d));
    bits = hn::Mul(hn::Xor(bits, hn::ShiftRight<15>(bits)), hn::Set(kWords, 0x846ca68b));
    return hn::IfThenZeroElse(hn::RebindMask(kFloats, hn::Lt(bits, hn::Set(kWords, threshold_))),
                              hn::Mul(value, all(factor_)));
  }

 private:
  uint32_t seed_;
  uint32_t threshold_;
  float factor_;
};

}  // namespace termwise::libtorch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
