// The kernels that take a row at a time.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/rows.cc"
#include <hwy/foreach_target.h>
#include "vectors-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace termwise::libtorch::cpu::HWY_NAMESPACE {
namespace {

HWY_INLINE float mean_of(Floats sums, size_t width) { return hn::ReduceSum(kFloats, sums) / width; }
HWY_INLINE Floats sigmoid(Floats x) {
  return hn::Div(all(1), hn::Add(all(1), exp_of(hn::Min(hn::Neg(x), all(40)))));
}

}  // namespace

void normalize(Norm norm, const float* stream, Values product, const float* bias, const float* shift,
               float* next_stream, Values input, size_t begin, size_t end) {
  const Dropper drop(norm.dropout);
  for (size_t row = begin; row < end; ++row) {
    const size_t at = row * norm.width;
    Floats total = all(0);
    for (size_t i = 0; i < norm.width; i += kLanes) {
      Floats sum = load(stream + at + i);
      if (product.data != nullptr)
        sum = hn::Add(sum, drop(hn::Add(load(product, at + i), load(bias + i)), at + i));
      store(sum, norm.sum + at + i);
      total = hn::Add(total, sum);
    }
    norm.moments[2 * row] = norm.centres ? mean_of(total, norm.width) : 0;
  }
  // Separate passes let the rows' reductions overlap.
  for (size_t row = begin; row < end; ++row) {
    Floats squares = all(0);
    for (size_t i = 0; i < norm.width; i += kLanes) {
      const Floats centred = hn::Sub(load(norm.sum + row * norm.width + i), all(norm.moments[2 * row]));
      squares = hn::MulAdd(centred, centred, squares);
    }
    norm.moments[2 * row + 1] = 1 / std::sqrt(mean_of(squares, norm.width) + norm.epsilon);
  }
  for (size_t row = begin; row < end; ++row) {
    const size_t at = row * norm.width;
    const Floats mean = all(norm.moments[2 * row]);
    const Floats factor = all(norm.moments[2 * row + 1]);
    for (size_t i = 0; i < norm.width; i += kLanes) {
      const Floats unit = hn::Mul(hn::Sub(load(norm.sum + at + i), mean), factor);
      const Floats normalized = hn::MulAdd(unit, load(norm.gain + i), load(shift + i));
      store(normalized, input, at + i);
      if (!norm.keeps_sum) store(normalized, next_stream + at + i);
    }
  }
}

void normalize_back(Norm norm, const float* next_stream, Values input, float* stream, Values product,
                    float* totals, size_t begin, size_t end) {
  const Dropper drop(norm.dropout);
  for (size_t row = begin; row < end; ++row) {
    const size_t at = row * norm.width;
    const Floats mean = all(norm.moments[2 * row]);
    const Floats factor = all(norm.moments[2 * row + 1]);
    const auto unit = [&](size_t i)
                          HWY_ATTR { return hn::Mul(hn::Sub(load(norm.sum + at + i), mean), factor); };
    Floats total = all(0);
    Floats along = all(0);
    for (size_t i = 0; i < norm.width; i += kLanes) {
      Floats outer = load(input, at + i);
      if (!norm.keeps_sum) outer = hn::Add(outer, load(next_stream + at + i));
      add_to(hn::Mul(outer, unit(i)), totals + norm.width + i);
      add_to(outer, totals + 2 * norm.width + i);
      const Floats inner = hn::Mul(outer, load(norm.gain + i));
      store(inner, stream + at + i);
      total = hn::Add(total, inner);
      along = hn::MulAdd(inner, unit(i), along);
    }
    total = all(norm.centres ? mean_of(total, norm.width) : 0);
    along = all(mean_of(along, norm.width));
    for (size_t i = 0; i < norm.width; i += kLanes) {
      Floats sum = hn::Mul(hn::NegMulAdd(unit(i), along, hn::Sub(load(stream + at + i), total)), factor);
      if (norm.keeps_sum) sum = hn::Add(sum, load(next_stream + at + i));
      store(sum, stream + at + i);
      if (product.data == nullptr) continue;
      sum = drop(sum, at + i);
      store(sum, product, at + i);
      add_to(sum, totals + i);
    }
  }
}

void activate(Activate how, Values out, size_t begin, size_t end) {
  const Dropper drop(how.dropout);
  for (size_t at = begin * how.width; at < end * how.width; at += how.width) {
    for (size_t i = 0; i < how.width; i += kLanes) {
      Floats x = hn::Add(load(how.product, at + i), load(how.bias + i));
      if (how.kind == Activate::Kind::kRelu) x = hn::Max(x, all(0));
      if (how.kind == Activate::Kind::kSwish) x = hn::Mul(x, sigmoid(x));
      store(drop(x, at + i), out, at + i);
    }
  }
}

void activate_back(Activate how, Values out, Values product, float* bias, size_t begin, size_t end) {
  const Dropper drop(how.dropout);
  for (size_t at = begin * how.width; at < end * how.width; at += how.width) {
    for (size_t i = 0; i < how.width; i += kLanes) {
      const Floats x = hn::Add(load(how.product, at + i), load(how.bias + i));
      Floats gradient = drop(load(out, at + i), at + i);
      if (how.kind == Activate::Kind::kRelu) gradient = hn::IfThenElseZero(hn::Gt(x, all(0)), gradient);
      if (how.kind == Activate::Kind::kSwish) {
        const Floats gate = sigmoid(x);
        gradient = hn::Mul(gradient, hn::MulAdd(hn::Mul(x, gate), hn::Sub(all(1), gate), gate));
      }
      store(gradient, product, at + i);
      add_to(gradient, bias + i);
    }
  }
}

void score(Logits scores, float* totals, size_t begin, size_t end) {
  const size_t width = padded(scores.width);
  const size_t bytes = scores.width * (scores.logits.half ? 2 : 4);
  // A row is copied, so that whole vectors can be read. The bias of the padding rules it out.
  std::vector<float> copy(width);
  std::vector<float> bias(scores.bias, scores.bias + scores.width);
  bias.resize(width, -1e30F);
  std::vector<float> work(width);
  const Values values{copy.data(), scores.logits.half};
  const size_t whole = scores.width / kLanes * kLanes;
  for (size_t row = begin; row < end; ++row) {
    char* stored = static_cast<char*>(scores.logits.data) + row * bytes;
    const int32_t label = scores.labels[row];
    if (label < 0) {
      std::memset(stored, 0, bytes);
      continue;
    }
    std::memcpy(copy.data(), stored, bytes);
    Floats highest = all(-1e30F);
    Floats sums = all(0);
    for (size_t i = 0; i < width; i += kLanes) {
      const Floats logit = hn::Add(load(values, i), load(&bias[i]));
      store(logit, &work[i]);
      highest = hn::Max(highest, logit);
      if (i < whole) sums = hn::Add(sums, logit);
    }
    float mean = mean_of(sums, scores.width);
    for (size_t i = whole; i < scores.width; ++i) mean += work[i] / scores.width;
    const float top = hn::ReduceMax(kFloats, highest);
    const float own = work[label];
    sums = all(0);
    for (size_t i = 0; i < width; i += kLanes) {
      const Floats weight = exp_of(hn::Sub(load(&work[i]), all(top)));
      store(weight, &work[i]);
      sums = hn::Add(sums, weight);
    }
    const float sum = hn::ReduceSum(kFloats, sums);
    totals[0] += top + std::log(sum) - (1 - scores.smoothing) * own - scores.smoothing * mean;
    totals[1] += top + std::log(sum) - own;
    work[label] -= (1 - scores.smoothing) * sum;
    const Floats factor = all(1 / sum);
    const Floats uniform = all(scores.smoothing / scores.width);
    for (size_t i = 0; i < width; i += kLanes) {
      const Floats gradient = hn::MulSub(load(&work[i]), factor, uniform);
      store(gradient, values, i);
      add_to(gradient, totals + kUnit + i);
    }
    std::memcpy(stored, copy.data(), bytes);
  }
}

}  // namespace termwise::libtorch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace termwise::libtorch::cpu {

HWY_EXPORT(normalize);
HWY_EXPORT(normalize_back);
HWY_EXPORT(activate);
HWY_EXPORT(activate_back);
HWY_EXPORT(score);

void normalize(const Norm& norm, const float* stream, Values product, const float* bias, const float* shift,
               float* next_stream, Values input, size_t begin, size_t end) {
  HWY_DYNAMIC_DISPATCH(normalize)(norm, stream, product, bias, shift, next_stream, input, begin, end);
}

void normalize_back(const Norm& norm, const float* next_stream, Values input, float* stream, Values product,
                    float* totals, size_t begin, size_t end) {
  HWY_DYNAMIC_DISPATCH(normalize_back)(norm, next_stream, input, stream, product, totals, begin, end);
}

void activate(const Activate& how, Values out, size_t begin, size_t end) {
  HWY_DYNAMIC_DISPATCH(activate)(how, out, begin, end);
}

void activate_back(const Activate& how, Values out, Values product, float* bias, size_t begin, size_t end) {
  HWY_DYNAMIC_DISPATCH(activate_back)(how, out, product, bias, begin, end);
}

void score(const Logits& scores, float* totals, size_t begin, size_t end) {
  HWY_DYNAMIC_DISPATCH(score)(scores, totals, begin, end);
}

bool has_bfloat16() {
#if HWY_ARCH_X86
  return __builtin_cpu_supports("avx512bf16");
#else
  return false;
#endif
}

}  // namespace termwise::libtorch::cpu
#endif
