// GCC's partial redundancy elimination copies every sum in every round, which halves the speed.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("no-tree-pre")
#endif

#include <algorithm>
#include <cstring>
#include <numbers>
#include <numeric>
#include <vector>

#include "neural/kernels/kernels.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "neural/kernels/multiply.cc"
#include <hwy/foreach_target.h>
#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace termwise::neural::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<float> kFloats;
constexpr hn::ScalableTag<int32_t> kInts;
constexpr hn::ScalableTag<int16_t> kShorts;
constexpr hn::ScalableTag<int8_t> kBytes;
constexpr hn::ScalableTag<uint8_t> kUnsignedBytes;
using Floats = hn::Vec<decltype(kFloats)>;
using Ints = hn::Vec<decltype(kInts)>;
using Bytes = hn::Vec<decltype(kBytes)>;

constexpr size_t kLanes = hn::MaxLanes(kFloats);
// GCC would copy Highway's vectors of shorts in every round.
using Shorts = int16_t __attribute__((vector_size(4 * kLanes)));
constexpr size_t kGroupBytes = 4 * kPanel;
constexpr bool kVnni = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL;
// VNNI multiplies unsigned bytes by signed ones.
constexpr int kByteOffset = kVnni ? 128 : 0;
// Without VNNI, widening the products costs as much as making them, and those of four bits can wait for it.
constexpr bool kSumsInShorts = HWY_ARCH_X86 && !kVnni;
// The sums of a tile fill the registers.
constexpr size_t kTileVectors = HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3 ? 2 : 4;
constexpr size_t kTileRows = kVnni ? 6 : 4;

// What add_products() needs first, for its sums to end up exact.
HWY_INLINE Ints start_of_sums(const Matrix& matrix, size_t column) {
  if constexpr (kVnni) return hn::Mul(hn::LoadU(kInts, &matrix.sums[column]), hn::Set(kInts, -kByteOffset));
  return HWY_ARCH_X86 ? hn::Neg(hn::LoadU(kInts, &matrix.negative_sums[column])) : hn::Zero(kInts);
}

// Adds to each sum the products of four inputs and four weights.
HWY_INLINE Ints add_products(Ints sums, Bytes inputs, Bytes weights) {
  if constexpr (kVnni) {
    return hn::SumOfMulQuadAccumulate(kInts, hn::BitCast(kUnsignedBytes, inputs), weights, sums);
  } else if constexpr (HWY_ARCH_X86) {
    // With the weight's sign moved to the input, two products cannot saturate 16 bits. Flipping the input's
    // bits leaves the multipliers free, and gives one less than negating it, which start_of_sums() makes up
    // for.
    const Bytes signs = hn::VecFromMask(kBytes, hn::IsNegative(weights));
    const auto pairs = hn::SatWidenMulPairwiseAdd(kShorts, hn::BitCast(kUnsignedBytes, hn::Abs(weights)),
                                                  hn::Xor(inputs, signs));
    return hn::Add(sums, hn::WidenMulPairwiseAdd(kInts, pairs, hn::Set(kShorts, 1)));
  } else {
    return hn::SumOfMulQuadAccumulate(kInts, inputs, weights, sums);
  }
}

// The same for two inputs and two unsigned weights.
HWY_INLINE Shorts add_products(Shorts sums, Bytes inputs, Bytes weights) {
  return sums + __builtin_bit_cast(Shorts, hn::SatWidenMulPairwiseAdd(
                                               kShorts, hn::BitCast(kUnsignedBytes, weights), inputs));
}

// With kSumsInShorts a weight is from 0 to 15, which is 8 too much. Otherwise it is 16 times its value.
HWY_INLINE Bytes half_of(Bytes packed, bool high) {
  if constexpr (kSumsInShorts) {
    const auto raised = hn::BitCast(kInts, hn::Xor(packed, hn::Set(kBytes, static_cast<int8_t>(0x88))));
    return hn::And(hn::BitCast(kBytes, high ? hn::ShiftRight<4>(raised) : raised), hn::Set(kBytes, 15));
  }
  const Bytes moved = high ? packed : hn::BitCast(kBytes, hn::ShiftLeft<4>(hn::BitCast(kInts, packed)));
  return hn::And(moved, hn::Set(kBytes, -16));
}

// Some rows times one panel.
struct Tile {
  const Matrix& matrix;
  const Operand& operand;
  size_t inputs;
  size_t column;
  const int8_t* weights;
  size_t row = 0;
  // The next panel is fetched from memory, a little with each group, while this one is in use.
  const int8_t* ahead = nullptr;
  size_t ahead_step = 0;
  size_t apart = 0;  // a small tile fetches from four places, which memory serves faster than one
  const int32_t* input_sums = nullptr;  // by row, for short_tile()
};

// Adds the products of one group of weights to a tile's sums, and moves past its inputs.
template <Storage Kind, class Sum, size_t Rows>
HWY_INLINE void add_group(Sum (&sums)[Rows][kTileVectors], const int8_t*& input, size_t stride,
                          const int8_t* weights) {
  constexpr size_t kHalves = Kind == Storage::kInt4 ? 2 : 1;
#pragma GCC unroll 2
  for (size_t half = 0; half < kHalves; ++half, input += 4) {
    Bytes group[kTileVectors];
#pragma GCC unroll 4
    for (size_t v = 0; v < kTileVectors; ++v) {
      group[v] = hn::LoadU(kBytes, weights + 4 * v * kLanes);
      if constexpr (Kind == Storage::kInt4) group[v] = half_of(group[v], half == 1);
    }
#pragma GCC unroll 6
    for (size_t r = 0; r < Rows; ++r) {
      int32_t four = 0;
      std::memcpy(&four, input + r * stride, 4);
      const Bytes inputs = hn::BitCast(kBytes, hn::Set(kInts, four));
#pragma GCC unroll 4
      for (size_t v = 0; v < kTileVectors; ++v) sums[r][v] = add_products(sums[r][v], inputs, group[v]);
    }
  }
}

// Where a panel takes several passes, they share out the four places.
template <size_t Rows>
HWY_INLINE void fetch_ahead(const Tile& tile, const int8_t* ahead, size_t first) {
  constexpr size_t kPlaces = Rows < 5 ? std::max<size_t>(4 * kTileVectors * kLanes / kPanel, 1) : 1;
#pragma GCC unroll 4
  for (size_t place = 0; place < kPlaces; ++place)
    __builtin_prefetch(ahead + (4 * first / kPanel + place) * tile.apart, 0, 2);
}

template <size_t Rows>
HWY_INLINE void store_sums(const Ints (&sums)[Rows][kTileVectors], float* out) {
#pragma GCC unroll 6
  for (size_t r = 0; r < Rows; ++r) {
#pragma GCC unroll 4
    for (size_t v = 0; v < kTileVectors; ++v)
      hn::Store(hn::ConvertTo(kFloats, sums[r][v]), kFloats, out + r * kPanel + v * kLanes);
  }
}

// For four-bit weights, in the form of half_of() unless `Kind` says that they are still packed.
template <size_t Rows, Storage Kind>
HWY_NOINLINE void short_tile(const Tile& tile, size_t first, float* out) {
  // So many products of at most 15 * 128 fit a short, which gets two of every four.
  constexpr size_t kRun = 32;
  Ints totals[Rows][kTileVectors];
  for (size_t r = 0; r < Rows; ++r)
    std::ranges::fill(totals[r], hn::Set(kInts, -16 * 8 * tile.input_sums[tile.row + r]));
  const size_t stride = tile.inputs;
  const int8_t* input = tile.operand.bytes + tile.row * stride;
  const int8_t* weights = tile.weights + 4 * first;
  const int8_t* ahead = tile.ahead;
  for (const int8_t* end = input + stride; input != end;) {
    Shorts sums[Rows][kTileVectors] = {};
#pragma GCC unroll 1
    for (const int8_t* stop = input + kRun; input != stop; weights += kGroupBytes, ahead += tile.ahead_step) {
      fetch_ahead<Rows>(tile, ahead, first);
      add_group<Kind>(sums, input, stride, weights);
    }
#pragma GCC unroll 6
    for (size_t r = 0; r < Rows; ++r) {
#pragma GCC unroll 4
      for (size_t v = 0; v < kTileVectors; ++v) {
        const auto sum = __builtin_bit_cast(hn::Vec<decltype(kShorts)>, sums[r][v]);
        totals[r][v] = hn::Add(totals[r][v], hn::WidenMulPairwiseAdd(kInts, sum, hn::Set(kShorts, 16)));
      }
    }
  }
  store_sums(totals, out + first);
}

template <size_t Rows, Storage Kind>
HWY_NOINLINE void integer_tile(const Tile& tile, size_t first, float* out) {
  Ints sums[Rows][kTileVectors];
#pragma GCC unroll 4
  for (size_t v = 0; v < kTileVectors; ++v) {
#pragma GCC unroll 6
    for (size_t r = 0; r < Rows; ++r)
      sums[r][v] = start_of_sums(tile.matrix, tile.column + first + v * kLanes);
  }
  const size_t stride = tile.inputs;
  const int8_t* input = tile.operand.bytes + tile.row * stride;
  const int8_t* weights = tile.weights + 4 * first;
  const int8_t* ahead = tile.ahead;
  for (const int8_t* end = input + stride; input != end; weights += kGroupBytes, ahead += tile.ahead_step) {
    fetch_ahead<Rows>(tile, ahead, first);
    add_group<Kind>(sums, input, stride, weights);
  }
  store_sums(sums, out + first);
}

template <size_t Rows>
void float_tile(const Tile& tile, size_t first, float* out) {
  Floats sums[Rows][kTileVectors];
  for (size_t r = 0; r < Rows; ++r) std::ranges::fill(sums[r], hn::Zero(kFloats));
  const float* weights = reinterpret_cast<const float*>(tile.weights) + first;
  for (size_t i = 0; i < tile.inputs; ++i, weights += kPanel) {
#pragma GCC unroll 6
    for (size_t r = 0; r < Rows; ++r) {
      const Floats input = hn::Set(kFloats, tile.operand.floats[(tile.row + r) * tile.inputs + i]);
#pragma GCC unroll 4
      for (size_t v = 0; v < kTileVectors; ++v)
        sums[r][v] = hn::MulAdd(input, hn::LoadU(kFloats, weights + v * kLanes), sums[r][v]);
    }
  }
  for (size_t r = 0; r < Rows; ++r) {
    for (size_t v = 0; v < kTileVectors; ++v)
      hn::Store(sums[r][v], kFloats, out + r * kPanel + first + v * kLanes);
  }
}

// The raw sums of `rows` rows, as [row][kPanel].
template <size_t Rows = kTileRows>
void compute(const Tile& tile, Storage storage, size_t rows, float* out) {
  if constexpr (Rows > 1) {
    if (rows < Rows) return compute<Rows - 1>(tile, storage, rows, out);
  }
  for (size_t first = 0; first < kPanel; first += kTileVectors * kLanes) {
    if (storage == Storage::kFloat) {
      float_tile<Rows>(tile, first, out);
    } else if (storage == Storage::kInt4) {
      (kSumsInShorts ? short_tile<Rows, Storage::kInt4> : integer_tile<Rows, Storage::kInt4>)(tile, first,
                                                                                              out);
    } else if (kSumsInShorts && tile.matrix.storage == Storage::kInt4) {
      short_tile<Rows, Storage::kInt8>(tile, first, out);
    } else {
      integer_tile<Rows, Storage::kInt8>(tile, first, out);
    }
  }
}

// Turns a row's raw sums into its products.
HWY_INLINE void rescale(const Tile& tile, size_t row, float* sums) {
  const Matrix& matrix = tile.matrix;
  for (size_t i = 0; i < kPanel; i += kLanes) {
    Floats value = hn::Load(kFloats, sums + i);
    if (matrix.storage != Storage::kFloat) {
      const Range range = tile.operand.ranges[row];
      const Floats column_sums = hn::ConvertTo(kFloats, hn::LoadU(kInts, &matrix.sums[tile.column + i]));
      value = hn::MulAdd(value, hn::Set(kFloats, range.step),
                         hn::Mul(column_sums, hn::Set(kFloats, range.centre)));
    }
    hn::Store(hn::MulAdd(value, hn::LoadU(kFloats, &matrix.scales[tile.column + i]),
                         hn::LoadU(kFloats, &matrix.bias[tile.column + i])),
              kFloats, sums + i);
  }
}

const int8_t* unpack(const int8_t* packed, size_t bytes) {
  thread_local hwy::AlignedVector<int8_t> unpacked;
  unpacked.resize(2 * bytes);
  int8_t* out = unpacked.data();
  for (size_t group = 0; group < bytes; group += kGroupBytes) {
    for (size_t i = 0; i < kGroupBytes; i += 4 * kLanes) {
      const Bytes both = hn::LoadU(kBytes, packed + group + i);
      hn::Store(half_of(both, false), kBytes, out + 2 * group + i);
      hn::Store(half_of(both, true), kBytes, out + 2 * group + kGroupBytes + i);
    }
  }
  return out;
}

// Calls use(row, panel, products) for each row and panel, while the products are in the nearest cache.
template <class Use>
HWY_INLINE void for_each_product(const Matrix& matrix, const Operand& operand, size_t begin, size_t end,
                                 const Use& use) {
  const size_t panel_bytes = matrix.panels.size() / (matrix.outputs() / kPanel);
  const size_t tiles = (operand.rows + kTileRows - 1) / kTileRows;
  const bool unpacks = matrix.storage == Storage::kInt4 && tiles > 2;
  const size_t inputs = matrix.inputs();
  const size_t ahead_step = kGroupBytes / (unpacks ? 2 : 1) / tiles;
  HWY_ALIGN float products[kTileRows * kPanel];
  std::vector<int32_t> input_sums(kSumsInShorts && matrix.storage == Storage::kInt4 ? operand.rows : 0);
  for (size_t row = 0; row < input_sums.size(); ++row)
    input_sums[row] = std::reduce(operand.bytes + row * inputs, operand.bytes + (row + 1) * inputs, 0,
                                  std::plus<int32_t>());
  for (size_t panel = begin; panel < end; ++panel) {
    const int8_t* weights = &matrix.panels[panel * panel_bytes];
    Tile tile{matrix, operand, inputs, panel * kPanel, unpacks ? unpack(weights, panel_bytes) : weights};
    tile.input_sums = input_sums.data();
    tile.apart = panel_bytes / tiles / 4;
    for (size_t t = 0; t < tiles; ++t) {
      const size_t rows = (operand.rows - tile.row) / (tiles - t);
      tile.ahead = weights + panel_bytes + t * panel_bytes / tiles;
      tile.ahead_step = rows < 5 ? ahead_step / 4 : ahead_step;
      compute(tile, unpacks ? Storage::kInt8 : matrix.storage, rows, products);
      for (size_t r = 0; r < rows; ++r) {
        rescale(tile, tile.row + r, products + r * kPanel);
        use(tile.row + r, panel, products + r * kPanel);
      }
      tile.row += rows;
    }
  }
}

// Abramowitz and Stegun's formula 7.1.26 for erf, good to 1.5e-7.
HWY_INLINE Floats gelu(Floats x) {
  const auto all = [](float value) HWY_ATTR { return hn::Set(kFloats, value); };
  const Floats z = hn::Mul(hn::Abs(x), all(1 / std::numbers::sqrt2_v<float>));
  const Floats t = hn::Div(all(1), hn::MulAdd(z, all(0.3275911F), all(1)));
  Floats series = all(1.061405429F);
  for (const float factor : {-1.453152027F, 1.421413741F, -0.284496736F, 0.254829592F})
    series = hn::MulAdd(series, t, all(factor));
  const Floats tail =
      hn::Mul(hn::Mul(series, t), hn::Exp(kFloats, hn::Max(hn::Neg(hn::Mul(z, z)), all(-60))));
  return hn::NegMulAdd(hn::Mul(hn::Abs(x), all(0.5F)), tail, hn::ZeroIfNegative(x));
}

HWY_INLINE Floats swish(Floats x) {
  const Floats exponent = hn::Clamp(hn::Neg(x), hn::Set(kFloats, -60), hn::Set(kFloats, 60));
  return hn::Div(x, hn::Add(hn::Set(kFloats, 1), hn::Exp(kFloats, exponent)));
}

// exp(-steps / kStepsPerUnit) within 0.3%: a parabola between the powers of two.
HWY_INLINE Floats rough_exp(Floats steps) {
  const Floats power =
      hn::Mul(steps, hn::Set(kFloats, -std::numbers::log2e_v<float> / Summary::kStepsPerUnit));
  const Ints whole = hn::FloorInt(power);
  const Floats part = hn::Sub(power, hn::ConvertTo(kFloats, whole));
  const Floats curve = hn::MulAdd(part, hn::Set(kFloats, 0.3398F), hn::Set(kFloats, 0.6602F));
  const Ints mantissa = hn::BitCast(kInts, hn::MulAdd(curve, part, hn::Set(kFloats, 1)));
  return hn::BitCast(kFloats, hn::Add(mantissa, hn::ShiftLeft<23>(whole)));
}

}  // namespace

Range quantize(std::span<const float> row, int8_t* bytes) {
  Floats low = hn::Zero(kFloats);
  Floats high = low;
  for (size_t i = 0; i < row.size(); i += 2 * kLanes) {
    const Floats a = hn::LoadU(kFloats, &row[i]);
    const Floats b = hn::LoadU(kFloats, &row[i + kLanes]);
    low = hn::Min(low, hn::Min(a, b));
    high = hn::Max(high, hn::Max(a, b));
  }
  const float least = hn::ReduceMin(kFloats, low);
  const float most = hn::ReduceMax(kFloats, high);
  const Range range{(least + most) / 2, std::max((most - least) / 254, 1e-30F)};
  const Floats factor = hn::Set(kFloats, 1 / range.step);
  const Floats shift = hn::Set(kFloats, -range.centre / range.step);
  const auto pair = [&](size_t i) HWY_ATTR {
    return hn::OrderedDemote2To(
        kShorts, hn::NearestInt(hn::MulAdd(hn::LoadU(kFloats, &row[i]), factor, shift)),
        hn::NearestInt(hn::MulAdd(hn::LoadU(kFloats, &row[i + kLanes]), factor, shift)));
  };
  for (size_t i = 0; i < row.size(); i += 4 * kLanes) {
    const Bytes values = hn::OrderedDemote2To(kBytes, pair(i), pair(i + 2 * kLanes));
    hn::StoreU(hn::Xor(values, hn::Set(kBytes, -kByteOffset)), kBytes, bytes + i);
  }
  return range;
}

void multiply(const Matrix& matrix, const Operand& operand, size_t begin, size_t end, Finish finish,
              float* out) {
  for_each_product(matrix, operand, begin, end,
                   [&](size_t row, size_t panel, const float* products) HWY_ATTR {
                     float* to = out + row * matrix.outputs() + panel * kPanel;
                     for (size_t i = 0; i < kPanel; i += kLanes) {
                       Floats value = hn::Load(kFloats, products + i);
                       if (finish == Finish::kAdd) value = hn::Add(value, hn::LoadU(kFloats, to + i));
                       if (finish == Finish::kRelu) value = hn::ZeroIfNegative(value);
                       if (finish == Finish::kSwish) value = swish(value);
                       if (finish == Finish::kGelu) value = gelu(value);
                       hn::StoreU(value, kFloats, to + i);
                     }
                   });
}

void screen(const Matrix& matrix, const Operand& operand, size_t begin, size_t end, Summary* out) {
  for_each_product(matrix, operand, begin, end, [&](size_t row, size_t panel, const float* logits) HWY_ATTR {
    Summary& summary = out[row * (matrix.outputs() / kPanel) + panel];
    Floats best = hn::Load(kFloats, logits);
    for (size_t i = kLanes; i < kPanel; i += kLanes) best = hn::Max(best, hn::Load(kFloats, logits + i));
    best = hn::MaxOfLanes(kFloats, best);
    Floats sum = hn::Zero(kFloats);
    for (size_t i = 0; i < kPanel; i += kLanes) {
      const Floats gap = hn::Sub(best, hn::Load(kFloats, logits + i));
      const Floats steps =
          hn::Min(hn::Mul(gap, hn::Set(kFloats, Summary::kStepsPerUnit)), hn::Set(kFloats, 255));
      constexpr hn::Rebind<uint8_t, decltype(kInts)> kNarrow;
      hn::StoreU(hn::DemoteTo(kNarrow, hn::NearestInt(steps)), kNarrow, summary.below + i);
      sum = hn::Add(sum, rough_exp(steps));
    }
    summary.best = hn::GetLane(best);
    summary.sum = hn::ReduceSum(kFloats, sum);
  });
}

}  // namespace termwise::neural::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace termwise::neural {

HWY_EXPORT(quantize);
HWY_EXPORT(multiply);
HWY_EXPORT(screen);

Range quantize(std::span<const float> row, int8_t* bytes) {
  return HWY_DYNAMIC_DISPATCH(quantize)(row, bytes);
}

void multiply(const Matrix& matrix, const Operand& operand, size_t begin, size_t end, Finish finish,
              float* out) {
  HWY_DYNAMIC_DISPATCH(multiply)(matrix, operand, begin, end, finish, out);
}

void screen(const Matrix& matrix, const Operand& operand, size_t begin, size_t end, Summary* out) {
  HWY_DYNAMIC_DISPATCH(screen)(matrix, operand, begin, end, out);
}

}  // namespace termwise::neural
#endif
