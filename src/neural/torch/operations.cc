#include "operations.h"

#include <ATen/Functions.h>
#include <ATen/TensorOperators.h>

namespace termwise::libtorch {
namespace {

Tensor sum_of(const Product& product) {
  return product.values + product.bias.to(product.values.scalar_type());
}

// Adds a last dimension, for the heads.
Tensor biases_at(const Tensor& distance, const Tensor& by_distance) {
  const int64_t reach = by_distance.size(0) / 2;
  return at::embedding(by_distance, (distance + reach).clamp(0, 2 * reach));
}

// Between stacked rows and a padded batch.
struct Padding {
  Tensor rows;    // [sentence][position]; a sentence's last row fills its end
  Tensor is_own;  // [sentence][position]
  Tensor places;  // [row]: in the flattened batch

  Padding(const Begins& begins, at::Device device) {
    const Tensor edges = at::tensor(begins, at::kInt).to(at::kLong).unsqueeze(1);
    const Tensor ends = edges.slice(0, 1);
    const Tensor firsts = edges.slice(0, 0, -1);
    const Tensor wanted = firsts + at::arange((ends - firsts).max().item<int64_t>());
    places = (wanted < ends).flatten().nonzero().flatten().to(device);
    rows = at::minimum(wanted, ends - 1).to(device);
    is_own = (wanted < ends).to(device);
  }

  // [sentence][head][position][dimension]
  Tensor pad(const Tensor& values, int64_t heads) const {
    return values.index_select(0, rows.flatten())
        .view({rows.size(0), rows.size(1), heads, -1})
        .transpose(1, 2);
  }
};

}  // namespace

Tensor Operations::multiply(const Tensor& left, const Tensor& right) const {
  // On most CPUs, LibTorch multiplies bfloat16 tens of times more slowly.
  if (left.is_cpu()) return left.to(at::kFloat).matmul(right.to(at::kFloat)).to(left.scalar_type());
  return left.matmul(right);
}

State Operations::add_and_normalize(const Tensor& stream, const Product& product, const Tensor& gain,
                                    const Tensor& shift, float dropout) const {
  const Tensor sum = product.values.defined() ? stream + at::dropout(sum_of(product), dropout, true) : stream;
  const Tensor normalized = shape_.biases
                                ? at::layer_norm(sum, {shape_.width}, gain[0], shift[0], shape_.epsilon)
                                : at::rms_norm(sum, {shape_.width}, gain[0], shape_.epsilon);
  return {shape_.norm_first ? sum : normalized, normalized.to(type_)};
}

Tensor Operations::activate(const Product& product, std::optional<neural::Activation> activation,
                            float dropout) const {
  Tensor values = sum_of(product);
  if (activation == neural::Activation::kRelu) values = at::relu(values);
  if (activation == neural::Activation::kSwish) values = at::silu(values);
  if (activation == neural::Activation::kGelu) values = at::gelu(values);
  return at::dropout(values, dropout, true);
}

Tensor Operations::attend(const Product& own, const Product& memory, const Pattern& pattern,
                          float dropout) const {
  std::vector<Tensor> parts = sum_of(own).split(shape_.heads_width(), 1);
  if (memory.values.defined()) {
    for (const Tensor& part : sum_of(memory).split(shape_.heads_width(), 1)) parts.push_back(part);
  }
  const at::Device device = own.values.device();
  const Padding queries(pattern.queries.begins, device);
  const Padding keys(pattern.keys.begins, device);
  // [query][key]
  const Tensor distance =
      at::arange(keys.rows.size(1), device) - at::arange(queries.rows.size(1), device).unsqueeze(1);
  // [sentence][head][query][key]
  Tensor allowed = keys.is_own.unsqueeze(1).unsqueeze(1);
  if (pattern.causal) allowed = allowed & (distance <= 0);
  Tensor bias = at::zeros({}, own.values.options());
  if (pattern.by_distance.defined())
    bias = biases_at(distance, pattern.by_distance).permute({2, 0, 1}).to(type_);
  const Tensor attended = at::scaled_dot_product_attention(
      queries.pad(parts[0], shape_.heads), keys.pad(parts[1], shape_.heads), keys.pad(parts[2], shape_.heads),
      at::where(allowed, bias, -INFINITY).contiguous(), dropout, false, shape_.attention_scale);
  const Tensor rows =
      attended.transpose(1, 2).reshape({-1, shape_.heads_width()}).index_select(0, queries.places);
  return at::constant_pad_nd(rows, {0, 0, 0, own.values.size(0) - rows.size(0)});
}

Tensor Operations::attend_kept(const Product& own, const Kept& kept) const {
  const int64_t rows = own.values.size(0);
  const int64_t heads = shape_.heads;
  const Tensor ends = kept.ends.unsqueeze(1);
  const Tensor steps = at::arange((kept.ends - kept.begins).max().item<int64_t>(), ends.options());
  // [row][position]
  const Tensor places = kept.begins.unsqueeze(1) + steps;
  const Tensor slots = kept.slots.index_select(0, at::minimum(places, ends - 1).flatten());
  // [key or value][row][head][position][dimension]
  const Tensor parts = (kept.store.values.index_select(0, slots) + kept.store.bias)
                           .view({rows, steps.size(0), 2, heads, -1})
                           .permute({2, 0, 3, 1, 4});
  const Tensor queries =
      (own.values + own.bias).slice(1, 0, shape_.heads_width()).reshape({rows, heads, 1, -1});
  // [row][head][position]
  Tensor scores = (queries * parts[0]).sum(3) * shape_.attention_scale;
  if (kept.by_distance.defined())
    scores += biases_at(steps - kept.positions.unsqueeze(1), kept.by_distance).transpose(1, 2);
  const Tensor weights = scores.masked_fill_((places >= ends).unsqueeze(1), -INFINITY).softmax(2);
  if (kept.looks.defined()) kept.looks.slice(1, 0, steps.size(0)).add_(weights.sum(1));
  return (weights.unsqueeze(3) * parts[1]).sum(2).reshape({rows, -1}).to(type_);
}

Scores Operations::score(const Product& logits, const Tensor& labels, float smoothing) const {
  const Tensor logs = at::log_softmax(logits.values + logits.bias, 1);
  const Tensor counts = (labels >= 0).to(at::kFloat).unsqueeze(1);
  const Tensor places = labels.clamp_min(0).to(at::kLong).unsqueeze(1);
  const Tensor plain = -(logs.gather(1, places) * counts).sum();
  const Tensor uniform = -(logs.mean(1, true) * counts).sum();
  const Tensor gradient = logs.exp_().sub_(smoothing / static_cast<float>(logs.size(1)));
  gradient.scatter_add_(1, places, counts * (smoothing - 1)).mul_(counts);
  logits.values.copy_(gradient);
  return {at::stack({(1 - smoothing) * plain + smoothing * uniform, plain}), gradient.sum(0)};
}

Choices Operations::choose(const Product& logits, int64_t wanted) const {
  const Tensor sums = logits.values + logits.bias;
  const Tensor log_sums = sums.logsumexp(1);
  const auto [best, columns] = sums.topk(wanted);
  return {best - log_sums.unsqueeze(1), columns.to(at::kInt), log_sums};
}

}  // namespace termwise::libtorch
