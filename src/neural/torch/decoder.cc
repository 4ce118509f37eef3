#include "decoder.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/mm.h>
#include <ATen/ops/tensor.h>

namespace termwise::libtorch {
namespace {

constexpr int64_t kChunk = 128;
constexpr int64_t kSlotUnit = 256;

// The values and columns. The best of a row are all in its best chunks, and finding those takes one pass.
std::pair<Tensor, Tensor> best_of(const Tensor& logs, int64_t wanted) {
  const Tensor chunks = logs.view({logs.size(0), -1, kChunk});
  const Tensor chosen = std::get<1>(chunks.amax(2).topk(std::min(wanted, chunks.size(1))));
  const auto [values, places] =
      chunks.gather(1, chosen.unsqueeze(2).expand({-1, -1, kChunk})).flatten(1).topk(wanted);
  return {values, chosen.gather(1, places.div(kChunk, "floor")) * kChunk + places.remainder(kChunk)};
}

}  // namespace

Tensor Decoder::on_device(const Numbers& numbers) const {
  return at::tensor(numbers).to(model_.values().device());
}

Decoder::Decoder(const Model& model, const Numbers& columns) : model_(model) {
  const Tensor pieces = on_device(columns);
  const int64_t extra = round_up(pieces.numel(), kChunk) - pieces.numel();
  const Tensor table = view_of(model.rounded(), model.layout.table).slice(0, model.shape.output_begin);
  outputs_ = at::constant_pad_nd(table.index_select(0, pieces), {0, 0, 0, extra});
  biases_ = at::constant_pad_nd(view_of(model.values(), model.layout.output_bias)[0].index_select(0, pieces),
                                {0, extra}, -1e9);
  biases_[pieces.numel() - 1].sub_(neural::kUnknownPenalty);
}

const Tensor& Decoder::store_for(const neural::Call& call) {
  Tensor& store = stores_[call.batch];
  const int64_t size = store.defined() ? store.size(1) : 0;
  if (size >= call.slots) return store;
  const Tensor larger = model_.rounded().new_empty(
      {model_.shape.decoder_layers, round_up(call.slots * 3 / 2, kSlotUnit), 2 * model_.shape.heads_width()});
  if (size > 0) larger.slice(1, 0, size).copy_(store);
  return store = larger;
}

void Decoder::encode(const neural::Call& call, std::span<const uint32_t> words, const Numbers& ends,
                     const Numbers& slots) {
  Batch batch;
  for (int32_t begin = 0; const int32_t end : ends)
    batch.push_back({words.first(end).subspan(std::exchange(begin, end)), {}});
  Forward forward(model_, 0);
  const Tensor encoded =
      forward.encode(PackedBatch(batch, model_.shape, 1, model_.values().device()).sides().first, 0);
  const Tensor places = on_device(slots).to(at::kLong);
  const Tensor& store = store_for(call);
  for (int64_t l = 0; const neural::Layout::Layer& layer : model_.layout.decoder.layers)
    store[l++].index_copy_(0, places, forward.multiply(encoded, layer.memory).values);
}

// A logit in bfloat16 may be off by a tenth, so the sums stay floats.
Tensor Decoder::log_probabilities(const Tensor& states) const {
  const Tensor logits = states.is_cuda() && states.scalar_type() != at::kFloat
                            ? at::mm(states, outputs_.t(), at::kFloat)
                            : states.to(at::kFloat).mm(outputs_.to(at::kFloat).t());
  return logits.add_(biases_).log_softmax(1);
}

Decoder::Answer Decoder::step(const neural::Call& call, const Numbers& fields, const Numbers& slots,
                              const Numbers& asked) {
  using enum neural::StepField;
  const neural::Layout::Stack& stack = model_.layout.decoder;
  const Operations& operations = model_.operations();
  const int64_t width = model_.shape.heads_width();
  const Tensor rows = on_device(fields).view({kStepFields, -1});
  const Tensor list = on_device(slots);
  const Tensor places = on_device(asked).to(at::kLong).view({-1, 2}).t();
  const Tensor own_slots = list.index_select(0, rows[kOwnEnd] - 1).to(at::kLong);
  const Tensor& store = store_for(call);
  const auto looks_if = [&](bool is_wanted) {
    return biases_.new_zeros({rows.size(1), is_wanted ? call.longest : 0});
  };
  const Tensor looks = looks_if(call.wants_looks);
  const Tensor looks_back = looks_if(call.wants_looks_back);

  Forward forward(model_, 0);
  const auto self = [&](size_t l, const Product& own) {
    store[l].index_copy_(0, own_slots, own.values.slice(1, width));
    return operations.attend_kept(own, {{store[l], own.bias.slice(1, width)},
                                        list,
                                        rows[kOwnBegin],
                                        rows[kOwnEnd],
                                        rows[kLength],
                                        forward.by_distance(stack),
                                        {}});
  };
  const auto cross = [&](size_t l, const Product& own) {
    const bool aligns = l == neural::aligning_layer(stack.layers.size());
    const Tensor& added = aligns ? looks : looks_back;
    const bool is_wanted = added.numel() > 0 && (aligns || l < neural::kEarlyLayers);
    return operations.attend_kept(own, {{store[l], forward.use(stack.layers[l].memory.bias, {})},
                                        list,
                                        rows[kSourceBegin],
                                        rows[kSourceEnd],
                                        rows[kLength],
                                        {},
                                        is_wanted ? added : Tensor()});
  };
  const Tensor logs =
      log_probabilities(forward.run(stack, forward.embed(rows[kPiece], rows[kLength], {}), self, cross));
  const auto [values, columns] = best_of(logs, call.wanted);
  const Tensor floats = at::cat({values.flatten(), logs.take(places[1].add(places[0], logs.size(1))),
                                 looks.flatten(), looks_back.flatten()});
  return {columns.to(at::kInt).cpu(), floats.cpu()};
}

}  // namespace termwise::libtorch
