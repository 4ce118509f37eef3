// Joins the kernels to LibTorch's tensors and automatic differentiation. Nothing here waits for the device.
#include <bit>

#include "../backward.h"
#include "gpu.h"

namespace termwise::libtorch::cuda {
namespace {

// From one of its columns on.
Matrix matrix(const Tensor& tensor, int64_t column = 0) {
  if (!tensor.defined()) return {};
  return {static_cast<char*>(tensor.data_ptr()) + column * tensor.element_size(),
          static_cast<int>(tensor.stride(0)), tensor.scalar_type() == at::kBFloat16};
}

const int32_t* numbers(const Tensor& tensor) { return tensor.data_ptr<int32_t>(); }
int chunks_in(int64_t width) { return round_up(width, kChunk) / kChunk; }

Tensor new_floats(const Tensor& beside, at::IntArrayRef sizes) { return beside.new_empty(sizes, at::kFloat); }
Tensor column_sums(const Tensor& tensor) { return tensor.sum(0, true, at::kFloat); }

struct Drawn {
  Tensor seed;
  Dropout dropout;

  Drawn(float rate, const Tensor& beside)
      : seed(rate > 0 ? beside.new_empty({1}, at::kInt).random_() : Tensor()),
        dropout{rate, rate > 0 ? numbers(seed) : nullptr} {}
};

Meetings meetings_of(const Rows& rows, bool with_own_side) {
  return {numbers(rows.fields[with_own_side ? Rows::kBegin : Rows::kOtherBegin]),
          numbers(rows.fields[with_own_side ? Rows::kEnd : Rows::kOtherEnd]),
          numbers(rows.fields[Rows::kPosition])};
}

// Backward passes need a multiple of 16 rows.
class Fused final : public Operations {
 public:
  Fused(const neural::Architecture& shape, at::ScalarType type, Launch launch)
      : Operations(shape, type), launch_(launch) {}

  bool pads_logits() const override { return true; }
  bool can_be_replayed() const override { return true; }

  State add_and_normalize(const Tensor& stream, const Product& product, const Tensor& gain,
                          const Tensor& shift, float dropout) const override {
    const int rows = stream.size(0);
    const Drawn drawn(product.values.defined() ? dropout : 0, stream);
    const Tensor sum = like(stream);
    const Tensor moments = new_floats(stream, {rows, 2});
    const State out{shape_.norm_first ? sum.detach() : like(stream), stream.new_empty(stream.sizes(), type_)};
    const Norm norm{static_cast<int>(shape_.width),
                    shape_.epsilon,
                    shape_.biases,
                    shape_.norm_first,
                    drawn.dropout,
                    matrix(gain),
                    matrix(sum),
                    floats(moments)};
    launch_(Normalize{norm, matrix(stream), matrix(product.values), matrix(product.bias), matrix(shift),
                      matrix(out.stream), matrix(out.input)},
            rows);
    const auto back = [this, norm, rows, adds = product.values.defined(),
                       kept = Tensors{gain, sum, moments, drawn.seed}](const Tensors& outer) {
      const int strips = rows / NormalizeBack::kStrip;
      const Tensor of_stream = like(outer[0]);
      const Tensor of_product = adds ? like(outer[1]) : Tensor();
      const Tensor totals = new_floats(of_stream, {strips, 3 * norm.width});
      launch_(NormalizeBack{norm, matrix(outer[0]), matrix(outer[1]), matrix(of_stream), matrix(of_product),
                            matrix(totals)},
              strips);
      const Tensors sums = column_sums(totals).chunk(3, 1);
      return Tensors{of_stream, of_product, sums[0], sums[1], sums[2]};
    };
    Backward::record({stream, product.values, product.bias, gain, shift}, {out.stream, out.input}, back);
    return out;
  }

  Tensor activate(const Product& product, std::optional<neural::Activation> activation,
                  float dropout) const override {
    const int rows = product.values.size(0);
    const int width = product.values.size(1);
    const Drawn drawn(dropout, product.values);
    const Activation how{width,
                         chunks_in(width),
                         activation ? static_cast<Activation::Kind>(*activation) : Activation::Kind::kNone,
                         drawn.dropout,
                         matrix(product.values),
                         matrix(product.bias)};
    Tensor out = like(product.values);
    launch_(Activate{how, matrix(out)}, rows * how.chunks);
    const auto back = [this, how, rows, product, seed = drawn.seed](const Tensors& outer) {
      const int strips = rows / ActivateBack::kStrip;
      const Tensor inner = like(product.values);
      const Tensor totals = new_floats(inner, {strips, how.width});
      launch_(ActivateBack{how, matrix(outer[0]), matrix(inner), matrix(totals)}, strips * how.chunks);
      return Tensors{inner, column_sums(totals)};
    };
    Backward::record({product.values, product.bias}, {out}, back);
    return out;
  }

  Tensor attend(const Product& own, const Product& memory, const Pattern& pattern,
                float dropout) const override {
    const bool is_self = !memory.values.defined();
    const int width = shape_.heads_width();
    const Drawn drawn(dropout, own.values);
    Tensor out = own.values.new_empty({own.values.size(0), width});
    const Tensor log_sums = new_floats(out, {out.size(0), shape_.heads});
    const int first = is_self ? width : 0;  // the keys' column
    Attention how = describe(own, is_self ? own : memory, first, pattern.by_distance, out, log_sums);
    how.causal = pattern.causal;
    how.dropout = drawn.dropout;
    how.of_queries = meetings_of(pattern.queries, is_self);
    launch_attention(Attend{how}, out.size(0));
    const auto back = [=, this, kept = Tensors{out.detach(), drawn.seed}](const Tensors& outer) {
      const Tensor of_own = like(own.values);
      const Tensor of_memory = like(memory.values);
      const Tensor& of_keys = is_self ? of_own : of_memory;
      const Tensor means = like(log_sums);
      launch_attention(AttendBackToQueries{how, matrix(outer[0]), matrix(of_own), floats(means)},
                       of_own.size(0));
      launch_attention(
          AttendBackToKeys{how, meetings_of(pattern.keys, is_self), matrix(outer[0]), floats(means),
                           matrix(of_keys, first), matrix(of_keys, first + width)},
          of_keys.size(0));
      return Tensors{of_own, column_sums(of_own), of_memory, is_self ? Tensor() : column_sums(of_memory)};
    };
    Backward::record({own.values, own.bias, memory.values, memory.bias}, {out}, back);
    return out;
  }

  Tensor attend_kept(const Product& own, const Kept& kept) const override {
    const int64_t rows = own.values.size(0);
    Tensor out = own.values.new_empty({rows, shape_.heads_width()});
    const Tensor log_sums = new_floats(out, {rows, shape_.heads});
    Attention how = describe(own, kept.store, 0, kept.by_distance, out, log_sums);
    how.of_queries = {numbers(kept.begins), numbers(kept.ends), numbers(kept.positions)};
    how.slots = numbers(kept.slots);
    launch_(Attend{how}, rows * how.chunks);
    if (!kept.looks.defined()) return out;
    const Tensor weights = kept.looks.new_zeros({rows, shape_.heads, kept.looks.size(1)});
    launch_(Weigh{how, static_cast<int>(weights.size(2)), floats(weights)}, rows * how.chunks);
    kept.looks.add_(weights.sum(1));
    return out;
  }

  Scores score(const Product& logits, const Tensor& labels, float smoothing) const override {
    const Tensor losses = new_floats(labels, {labels.size(0), 2});
    launch_(Score{{static_cast<int>(shape_.targets), matrix(logits.values), matrix(logits.bias)},
                  smoothing,
                  numbers(labels),
                  floats(losses)},
            labels.size(0));
    return {losses.sum(0), column_sums(logits.values)[0]};
  }

  Choices choose(const Product& logits, int64_t wanted) const override {
    const int64_t rows = logits.values.size(0);
    const Choices choices{new_floats(logits.bias, {rows, wanted}),
                          logits.bias.new_empty({rows, wanted}, at::kInt), new_floats(logits.bias, {rows})};
    launch_(Choose{{static_cast<int>(logits.values.size(1)), matrix(logits.values), matrix(logits.bias)},
                   static_cast<int>(wanted),
                   floats(choices.logs),
                   choices.columns.data_ptr<int32_t>(),
                   floats(choices.log_sums)},
            rows);
    return choices;
  }

 private:
  template <class Arguments>
  void launch_attention(const Arguments& how, int rows) const {
    if (type_ == at::kBFloat16 && (how.head_size == 32 || how.head_size == 64)) {
      launch_(InTiles<Arguments>{how, rows}, round_up(rows, kTile) / kTile * shape_.heads);
    } else {
      launch_(how, rows * how.chunks);
    }
  }

  // The keys are in `others` from column `first`, and the values follow them.
  Attention describe(const Product& own, const Product& others, int first, const Tensor& by_distance,
                     const Tensor& out, const Tensor& log_sums) const {
    const int width = shape_.heads_width();
    return {.width = width,
            .chunks = chunks_in(width),
            .head_size = static_cast<int>(shape_.head_size),
            .scale = shape_.attention_scale,
            .by_distance = floats(by_distance),
            .reach = static_cast<int>(shape_.reach),
            .query = matrix(own.values),
            .key = matrix(others.values, first),
            .value = matrix(others.values, first + width),
            .query_bias = matrix(own.bias),
            .value_bias = matrix(others.bias, first + width),
            .out = matrix(out),
            .log_sums = floats(log_sums)};
  }

  Launch launch_;
};

static_assert(static_cast<int>(Activation::Kind::kSwish) == static_cast<int>(neural::Activation::kSwish) &&
              static_cast<int>(Activation::Kind::kGelu) == static_cast<int>(neural::Activation::kGelu));

}  // namespace

std::unique_ptr<Operations> fused_operations(const neural::Architecture& shape, at::ScalarType type,
                                             Launch launch) {
  if ((shape.width | shape.head_size | shape.encoder_inner | shape.decoder_inner) % kEight != 0 ||
      !std::has_single_bit(shape.head_size) || shape.head_size > kChunk)
    return std::make_unique<Operations>(shape, type);
  return std::make_unique<Fused>(shape, type, launch);
}

}  // namespace termwise::libtorch::cuda
