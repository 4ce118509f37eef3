// What the kernels ask of a warp. Without nvcc these are only declared, and the tests supply them, so that
// the same kernels run on a CPU.
#pragma once

#include <cmath>

#include "kernels.h"

#ifdef __CUDACC__
#include <cuda_bf16.h>
#define TERMWISE_DEVICE __device__ __forceinline__
#define TERMWISE_UNROLL _Pragma("unroll")
#define TERMWISE_UNROLL_4 _Pragma("unroll 4")
#else
#define TERMWISE_DEVICE inline
#define TERMWISE_UNROLL
#define TERMWISE_UNROLL_4
#endif

namespace termwise::libtorch::cuda {

constexpr float kLowest = -1e30F;

// Sixteen bytes, which move at once.
struct alignas(16) Quad {
  uint32_t words[4];
};

#ifdef __CUDACC__
TERMWISE_DEVICE int lane() { return threadIdx.x % kLanes; }
TERMWISE_DEVICE float exchange(float value, int mask) { return __shfl_xor_sync(~0U, value, mask); }
TERMWISE_DEVICE Quad read(const void* from) {
  const uint4 words = *static_cast<const uint4*>(from);
  return {{words.x, words.y, words.z, words.w}};
}
// The compiler splits some plain stores into four.
TERMWISE_DEVICE void write(const Quad& quad, void* to) {
  __stwb(static_cast<uint4*>(to), {quad.words[0], quad.words[1], quad.words[2], quad.words[3]});
}
TERMWISE_DEVICE float as_float(uint32_t bits) { return __uint_as_float(bits); }
TERMWISE_DEVICE uint32_t as_bits(float value) { return __float_as_uint(value); }
TERMWISE_DEVICE uint32_t as_halves(float low, float high) {
  const __nv_bfloat162_raw both = __floats2bfloat162_rn(low, high);
  return both.x | static_cast<uint32_t>(both.y) << 16;
}
TERMWISE_DEVICE float exp_of(float value) { return __expf(value); }
// Older GPUs have no bfloat16, and are never given these three. A build for only those may yet be run on a
// newer one.
TERMWISE_DEVICE uint32_t add_halves(uint32_t a, uint32_t b) {
#if __CUDA_ARCH__ >= 800
  asm("fma.rn.bf16x2 %0, %0, %2, %1;" : "+r"(a) : "r"(b), "r"(as_halves(1, 1)));
#else
  __trap();
#endif
  return a;
}
TERMWISE_DEVICE uint32_t transposed(uint32_t halves) {
#if __CUDA_ARCH__ >= 800
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(halves));
#else
  __trap();
#endif
  return halves;
}
TERMWISE_DEVICE void multiply_add(const Quad& left, uint32_t upper, uint32_t lower, float (&sums)[4]) {
#if __CUDA_ARCH__ >= 800
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(left.words[0]), "r"(left.words[1]), "r"(left.words[2]), "r"(left.words[3]), "r"(upper),
        "r"(lower));
#else
  __trap();
#endif
}
#else
int lane();
// The value of the lane whose number differs by the bits of `mask`. All lanes must call it together.
float exchange(float value, int mask);
Quad read(const void* from);
void write(const Quad& quad, void* to);
float as_float(uint32_t bits);
uint32_t as_bits(float value);
uint32_t as_halves(float low, float high);
float exp_of(float value);
uint32_t add_halves(uint32_t a, uint32_t b);
// PTX's movmatrix and mma.m16n8k16, which all lanes must call together.
uint32_t transposed(uint32_t halves);
void multiply_add(const Quad& left, uint32_t upper, uint32_t lower, float (&sums)[4]);
#endif

TERMWISE_DEVICE float low_half(uint32_t halves) { return as_float(halves << 16); }
TERMWISE_DEVICE float high_half(uint32_t halves) { return as_float(halves & ~0xffffU); }

// These two go over each group of `lanes`.
TERMWISE_DEVICE float highest_over(int lanes, float value) {
  TERMWISE_UNROLL
  for (int mask = 1; mask < lanes; mask *= 2) value = fmaxf(value, exchange(value, mask));
  return value;
}
TERMWISE_DEVICE float sum_over(int lanes, float value) {
  TERMWISE_UNROLL
  for (int bit = 0; bit < 5; ++bit) {
    if (1 << bit < lanes) value += exchange(value, 1 << bit);
  }
  return value;
}

// A lane's columns.
struct Eight {
  float values[kEight] = {};

  TERMWISE_DEVICE float operator[](int i) const { return values[i]; }
};

// Of each(i).
template <class Each>
TERMWISE_DEVICE Eight eight(const Each& each) {
  Eight result;
  TERMWISE_UNROLL
  for (int i = 0; i < kEight; ++i) result.values[i] = each(i);
  return result;
}

TERMWISE_DEVICE Eight operator+(const Eight& a, const Eight& b) {
  return eight([&](int i) { return a[i] + b[i]; });
}
TERMWISE_DEVICE Eight operator-(const Eight& a, float b) {
  return eight([&](int i) { return a[i] - b; });
}
TERMWISE_DEVICE Eight operator*(const Eight& a, const Eight& b) {
  return eight([&](int i) { return a[i] * b[i]; });
}
TERMWISE_DEVICE Eight operator*(const Eight& a, float b) {
  return eight([&](int i) { return a[i] * b; });
}

TERMWISE_DEVICE float sum_of(const Eight& a) {
  float sum = a[0];
  TERMWISE_UNROLL
  for (int i = 1; i < kEight; ++i) sum += a[i];
  return sum;
}

TERMWISE_DEVICE char* address_of(const Matrix& matrix, int row, int column) {
  return static_cast<char*>(matrix.data) + (int64_t{row} * matrix.stride + column) * (matrix.half ? 2 : 4);
}

TERMWISE_DEVICE Eight load(const Matrix& matrix, int row, int column) {
  const char* from = address_of(matrix, row, column);
  const Quad first = read(from);
  if (matrix.half)
    return eight(
        [&](int i) { return i % 2 == 0 ? low_half(first.words[i / 2]) : high_half(first.words[i / 2]); });
  const Quad second = read(from + sizeof(Quad));
  return eight([&](int i) { return as_float(i < 4 ? first.words[i % 4] : second.words[i % 4]); });
}

TERMWISE_DEVICE void store(const Eight& a, const Matrix& matrix, int row, int column) {
  char* to = address_of(matrix, row, column);
  if (matrix.half) {
    write({{as_halves(a[0], a[1]), as_halves(a[2], a[3]), as_halves(a[4], a[5]), as_halves(a[6], a[7])}}, to);
  } else {
    write({{as_bits(a[0]), as_bits(a[1]), as_bits(a[2]), as_bits(a[3])}}, to);
    write({{as_bits(a[4]), as_bits(a[5]), as_bits(a[6]), as_bits(a[7])}}, to + sizeof(Quad));
  }
}

// The dropout of one row.
class Mask {
 public:
  TERMWISE_DEVICE Mask(const Dropout& dropout, uint32_t row)
      : rate_(dropout.rate), key_(dropout.rate > 0 ? mixed(*dropout.seed + mixed(row)) : 0) {}

  // 0 for what is dropped.
  TERMWISE_DEVICE float factor(uint32_t column) const {
    if (rate_ == 0) return 1;
    return mixed(key_ + column * 0x9e3779b9U) < static_cast<uint32_t>(rate_ * 0x1p32F) ? 0 : 1 / (1 - rate_);
  }
  TERMWISE_DEVICE Eight apply(const Eight& a, int column) const {
    return rate_ == 0 ? a : eight([&](int i) { return a[i] * factor(column + i); });
  }

 private:
  // The finaliser of MurmurHash3.
  TERMWISE_DEVICE static uint32_t mixed(uint32_t x) {
    x = (x ^ x >> 16) * 0x85ebca6bU;
    x = (x ^ x >> 13) * 0xc2b2ae35U;
    return x ^ x >> 16;
  }

  float rate_;
  uint32_t key_;
};

}  // namespace termwise::libtorch::cuda
