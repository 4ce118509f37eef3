#include "fused.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Parallel.h>

#include "../backward.h"
#include "kernels.h"

namespace termwise::libtorch::cpu {
namespace {

// Rows in a step of a thread: few enough to stay in the cache.
constexpr size_t kBlock = 32;

Values values(const Tensor& tensor) {
  return tensor.defined() ? Values{tensor.data_ptr(), tensor.scalar_type() == at::kBFloat16} : Values{};
}

Dropout draw(float rate) {
  const at::Generator& generator = at::detail::getDefaultCPUGenerator();
  return {rate, generator.get<at::CPUGeneratorImpl>()->random()};
}

// Calls body(totals, begin, end) on blocks of items. Returns the sum of the threads' `size` totals, as a row.
template <class Body>
Tensor in_blocks(size_t count, size_t block, size_t size, const Body& body) {
  const Tensor totals = at::zeros({at::get_num_threads(), static_cast<int64_t>(size)});
  at::parallel_for(0, count, 1, [&](size_t begin, size_t end) {
    float* own = floats(totals) + at::get_thread_num() * size;
    for (; begin < end; begin += block) body(own, begin, std::min(begin + block, end));
  });
  return totals.size(0) == 1 ? totals : totals.sum(0, true);
}

// One call of attention, on the inputs or on their gradients.
struct Projections {
  Tensor own;
  Tensor memory;

  // Part 0 is the query, 1 the key and 2 the value.
  Heads heads(size_t part, size_t width, size_t row, float* own_bias, float* memory_bias) const {
    const bool is_own = part == 0 || !memory.defined();
    const Tensor& tensor = is_own ? own : memory;
    const size_t column = (is_own ? part : part - 1) * width;
    const size_t stride = tensor.size(1);
    return {values(tensor), row * stride + column, stride, (is_own ? own_bias : memory_bias) + column};
  }
};

// With zeros in the rows that belong to no sentence.
Tensor rows_like(const Tensor& tensor, int64_t columns, const Begins& begins) {
  Tensor result = at::empty({tensor.size(0), columns}, tensor.options());
  result.slice(0, begins.back()).zero_();
  return result;
}

// Left and right are [line][inner].
void multiply_rounded(const Tensor& left, const Tensor& right, const Tensor& out) {
  const auto in_units = [](size_t lines, const auto& body) {
    at::parallel_for(0, (lines + kLineUnit - 1) / kLineUnit, 1, [&](size_t begin, size_t end) {
      body(begin * kLineUnit, std::min(end * kLineUnit, lines));
    });
  };
  Tensors kept;
  const auto round = [&](const Tensor& given, bool is_right) {
    const Tensor matrix = kept.emplace_back(given.stride(0) == 1 ? given : given.contiguous());
    Factor factor{floats(matrix),
                  static_cast<size_t>(matrix.size(0)),
                  static_cast<size_t>(matrix.size(1)),
                  static_cast<size_t>(matrix.stride(0)),
                  static_cast<size_t>(matrix.stride(1)),
                  is_right || matrix.stride(1) != 1};
    const int64_t room = factor.lines + kLineUnit;
    factor.words = kept.emplace_back(at::empty({room, static_cast<int64_t>(factor.pairs())}, at::kInt))
                       .data_ptr<int32_t>();
    factor.scales = floats(kept.emplace_back(at::empty({room})));
    in_units(factor.lines, [&](size_t begin, size_t end) { round_lines(factor, begin, end); });
    return factor;
  };
  const Factor rows = round(left, false);
  const Factor columns = round(right, true);
  in_units(rows.lines,
           [&](size_t begin, size_t end) { multiply_lines(rows, columns, floats(out), begin, end); });
}

Tensor rounded_product(const Tensor& left, const Tensor& right) {
  const at::NoGradGuard by_hand;
  std::vector<int64_t> sizes = left.sizes().vec();
  sizes.back() = right.size(-1);
  Tensor out = at::empty(sizes);
  if (left.dim() == 2) multiply_rounded(left, right.t(), out);
  for (int64_t i = 0; left.dim() == 3 && i < left.size(0); ++i)
    multiply_rounded(left[i], right[i].t(), out[i]);
  return out;
}

at::ScalarType stored_type(Products products) {
  return products == Products::kBFloat16 ? at::kBFloat16 : at::kFloat;
}

class Fused final : public Operations {
 public:
  Fused(const neural::Architecture& shape, Products products)
      : Operations(shape, stored_type(products)), rounds_(products == Products::kInt16) {}

  Tensor multiply(const Tensor& left, const Tensor& right) const override {
    if (!rounds_) return Operations::multiply(left, right);
    Tensor out = rounded_product(left, right);
    if (!left.requires_grad() && !right.requires_grad()) return out;
    // The right side is a transposed weight, and its gradient is made in the weight's own order.
    Backward::record({left, right}, {out}, [left, right](const Tensors& outer) {
      return Tensors{rounded_product(outer[0], right.t()), rounded_product(outer[0].t(), left).t()};
    });
    return out;
  }

  State add_and_normalize(const Tensor& stream, const Product& product, const Tensor& gain,
                          const Tensor& shift, float dropout) const override {
    const size_t rows = stream.size(0);
    const Tensor sum = like(stream);
    const Tensor moments = at::empty({stream.size(0), 2});
    const State out{shape_.norm_first ? sum.detach() : like(stream), at::empty(stream.sizes(), type_)};
    const Norm norm{shape_.width,  shape_.epsilon, shape_.biases, shape_.norm_first,
                    draw(dropout), floats(gain),   floats(sum),   floats(moments)};
    in_blocks(rows, kBlock, 0, [&](float*, size_t begin, size_t end) {
      normalize(norm, floats(stream), values(product.values), floats(product.bias), floats(shift),
                floats(out.stream), values(out.input), begin, end);
    });
    const auto back = [norm, rows, adds = product.values.defined(),
                       kept = Tensors{gain, sum, moments}](const Tensors& outer) {
      const Tensor of_stream = like(outer[0]);
      const Tensor of_product = adds ? like(outer[1]) : Tensor();
      const Tensors totals = in_blocks(rows, rows, 3 * norm.width, [&](float* own, size_t begin, size_t end) {
                               normalize_back(norm, floats(outer[0]), values(outer[1]), floats(of_stream),
                                              values(of_product), own, begin, end);
                             }).chunk(3, 1);
      return Tensors{of_stream, of_product, totals[0], totals[1], totals[2]};
    };
    Backward::record({stream, product.values, product.bias, gain, shift}, {out.stream, out.input}, back);
    return out;
  }

  Tensor activate(const Product& product, std::optional<neural::Activation> activation,
                  float dropout) const override {
    if (activation == neural::Activation::kGelu) return Operations::activate(product, activation, dropout);
    using Kind = Activate::Kind;
    const size_t rows = product.values.size(0);
    const Activate how{
        static_cast<size_t>(product.values.size(1)),
        !activation ? Kind::kNone : (activation == neural::Activation::kRelu ? Kind::kRelu : Kind::kSwish),
        draw(dropout), values(product.values), floats(product.bias)};
    Tensor out = like(product.values);
    in_blocks(rows, rows, 0,
              [&](float*, size_t begin, size_t end) { cpu::activate(how, values(out), begin, end); });
    Backward::record({product.values, product.bias}, {out}, [how, rows, product](const Tensors& outer) {
      const Tensor inner = like(product.values);
      return Tensors{inner, in_blocks(rows, rows, how.width, [&](float* bias, size_t begin, size_t end) {
                       activate_back(how, values(outer[0]), values(inner), bias, begin, end);
                     })};
    });
    return out;
  }

  Tensor attend(const Product& own, const Product& memory, const Pattern& pattern,
                float dropout) const override {
    const size_t width = shape_.heads_width();
    const size_t count = pattern.queries.begins.size() - 1;
    const Projections in{own.values, memory.values};
    std::vector<Attention> sentences;
    std::vector<size_t> offsets{0};
    for (size_t s = 0; s < count; ++s) {
      const auto part = [&](size_t index, const Begins& begins) {
        return in.heads(index, width, begins[s], floats(own.bias), floats(memory.bias));
      };
      const size_t queries = pattern.queries.begins[s + 1] - pattern.queries.begins[s];
      const size_t keys = pattern.keys.begins[s + 1] - pattern.keys.begins[s];
      sentences.push_back({shape_.heads, shape_.head_size, queries, keys, shape_.attention_scale,
                           pattern.causal, floats(pattern.by_distance), shape_.reach, draw(dropout),
                           part(0, pattern.queries.begins), part(1, pattern.keys.begins),
                           part(2, pattern.keys.begins), nullptr});
      offsets.push_back(offsets.back() + shape_.heads * keys * padded(queries));
    }
    const Tensor weights = at::empty({static_cast<int64_t>(offsets.back())});
    for (size_t s = 0; s < count; ++s) sentences[s].weights = floats(weights) + offsets[s];
    // Sentences come by length, so each thread takes them from both ends.
    const auto mixed = [count](size_t i) { return i % 2 == 0 ? i / 2 : count - 1 - i / 2; };
    Tensor out = rows_like(own.values, width, pattern.queries.begins);
    in_blocks(count, 1, 0, [&](float*, size_t i, size_t) {
      cpu::attend(sentences[mixed(i)],
                  {values(out), pattern.queries.begins[mixed(i)] * width, width, nullptr});
    });
    const auto back = [=, kept = Tensors{weights, own.bias, memory.bias}](const Tensors& outer) {
      const int64_t columns = in.own.size(1);
      const Projections inner{
          rows_like(in.own, columns, pattern.queries.begins),
          in.memory.defined() ? rows_like(in.memory, 2 * width, pattern.keys.begins) : Tensor()};
      const Tensor biases = in_blocks(count, 1, 3 * width, [&](float* totals, size_t i, size_t) {
        const size_t s = mixed(i);
        const auto part = [&](size_t index, const Begins& begins) {
          return inner.heads(index, width, begins[s], totals, totals + width);
        };
        attend_back(sentences[s], {values(outer[0]), pattern.queries.begins[s] * width, width, nullptr},
                    part(0, pattern.queries.begins), part(1, pattern.keys.begins),
                    part(2, pattern.keys.begins));
      });
      return Tensors{inner.own, biases.slice(1, 0, columns), inner.memory, biases.slice(1, columns)};
    };
    Backward::record({own.values, own.bias, memory.values, memory.bias}, {out}, back);
    return out;
  }

  Scores score(const Product& logits, const Tensor& labels, float smoothing) const override {
    const size_t rows = labels.size(0);
    const Logits scores{static_cast<size_t>(logits.values.size(1)), smoothing, values(logits.values),
                        floats(logits.bias), labels.data_ptr<int32_t>()};
    const Tensor totals =
        in_blocks(rows, rows, kUnit + padded(scores.width),
                  [&](float* own, size_t begin, size_t end) { cpu::score(scores, own, begin, end); })[0];
    return {totals.narrow(0, 0, 2), totals.narrow(0, kUnit, scores.width)};
  }

 private:
  bool rounds_;
};

}  // namespace

std::unique_ptr<Operations> fused_operations(const neural::Architecture& shape, Products products) {
  if ((shape.width | shape.head_size | shape.encoder_inner | shape.decoder_inner) % kUnit != 0)
    return std::make_unique<Operations>(shape, stored_type(products));
  return std::make_unique<Fused>(shape, products);
}

}  // namespace termwise::libtorch::cpu
