#include "decoder.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/mm.h>

#include <bit>

namespace termwise::libtorch {
namespace {

constexpr int64_t kFewestSlots = 4096;
constexpr int64_t kShortestList = 1 << 20;

// Few sizes, since each is recorded apart.
int64_t coarse(int64_t size, int64_t least) { return std::bit_ceil<uint64_t>(std::max(size, least)); }

// LibTorch moves one element with each thread, so the rows are seen as elements of 8 bytes where they can be.
void put_rows(const Tensor& store, const Tensor& slots, const Tensor& rows) {
  const at::ScalarType type = store.size(1) % 8 == 0 ? at::kLong : store.scalar_type();
  store.view(type).index_copy_(0, slots, rows.view(type));
}

}  // namespace

Tensor Decoder::staged(const Numbers& numbers) const {
  Tensor copy =
      at::empty({std::ssize(numbers)}, at::dtype(at::kInt).pinned_memory(!model_.values().is_cpu()));
  std::ranges::copy(numbers, copy.data_ptr<int32_t>());
  return copy;
}

Tensor Decoder::on_device(const Numbers& numbers) const {
  return staged(numbers).to(model_.values().device(), at::kInt, true);
}

Decoder::Decoder(const Model& model, Replayer& replayer, const Numbers& columns)
    : model_(model),
      replayer_(replayer),
      store_(model.rounded().new_empty({model.shape.decoder_layers, 0, 2 * model.shape.heads_width()})),
      list_(on_device({})) {
  const Tensor pieces = on_device(columns);
  const int64_t extra = round_up(pieces.numel(), Model::kUnit) - pieces.numel();
  const Tensor table = view_of(model.rounded(), model.layout.table).slice(0, model.shape.output_begin);
  outputs_ = at::constant_pad_nd(table.index_select(0, pieces), {0, 0, 0, extra});
  biases_ = at::constant_pad_nd(view_of(model.values(), model.layout.output_bias).index_select(1, pieces),
                                {0, extra}, -1e9);
  biases_[0][pieces.numel() - 1].sub_(neural::kUnknownPenalty);
}

void Decoder::make_room(const neural::Call& call) {
  if (call.slots < store_.size(1)) return;
  const Tensor larger =
      store_.new_empty({store_.size(0), coarse(call.slots + 1, kFewestSlots), store_.size(2)});
  larger.slice(1, 0, store_.size(1)).copy_(store_);
  store_ = larger;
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
  make_room(call);
  for (int64_t l = 0; const neural::Layout::Layer& layer : model_.layout.decoder.layers)
    put_rows(store_[l++], places, forward.multiply(encoded, layer.memory).values);
}

// `rows` is [StepField][row].
Decoder::Results Decoder::run_layers(const neural::Call& call, const Tensor& rows, int64_t longest) const {
  using enum neural::StepField;
  const neural::Layout::Stack& stack = model_.layout.decoder;
  const Operations& operations = model_.operations();
  const int64_t width = model_.shape.heads_width();
  const Tensor own_slots = rows[kOwnSlot].to(at::kLong);
  const Tensor looks = biases_.new_zeros({2, rows.size(1), longest});
  Forward forward(model_, 0);
  const auto self = [&](size_t l, const Product& own) {
    put_rows(store_[l], own_slots, own.values.slice(1, width));
    const Product store{store_[l], own.bias.slice(1, width)};
    return operations.attend_kept(
        own, {store, list_, rows[kOwnBegin], rows[kOwnEnd], rows[kLength], forward.by_distance(stack), {}});
  };
  const auto cross = [&](size_t l, const Product& own) {
    const bool aligns = l == neural::aligning_layer(stack.layers.size());
    const bool is_wanted = aligns ? call.wants_looks : call.wants_looks_back && l < neural::kEarlyLayers;
    const Product store{store_[l], forward.use(stack.layers[l].memory.bias, {})};
    const Tensor added = is_wanted ? looks[aligns ? 0 : 1] : Tensor();
    return operations.attend_kept(
        own, {store, list_, rows[kSourceBegin], rows[kSourceEnd], rows[kLength], {}, added});
  };
  return {forward.run(stack, forward.embed(rows[kPiece], rows[kLength], {}), self, cross), looks};
}

// The results may be larger than was asked.
Decoder::Results Decoder::replay_layers(const neural::Call& call, const Numbers& fields) {
  const int64_t count = fields.size() / neural::kStepFields;
  const int64_t longest = call.wants_looks || call.wants_looks_back ? call.longest : 0;
  if (!model_.operations().can_be_replayed())
    return run_layers(call, on_device(fields).view({-1, count}), longest);

  const int64_t rows = count <= 256 ? (count <= 64 ? 64 : 256) : coarse(count, 0);
  const int64_t positions = longest > 0 ? coarse(longest, 256) : 0;
  Numbers filled(neural::kStepFields * rows);
  std::fill_n(&filled[neural::kOwnSlot * rows], rows, store_.size(1) - 1);
  for (int64_t field = 0; field < neural::kStepFields; ++field)
    std::copy_n(&fields[field * count], count, &filled[field * rows]);
  Results& kept = replayed_[{rows, positions}];
  if (!kept.states.defined())
    kept = {store_.new_empty({rows, model_.shape.width}), biases_.new_empty({2, rows, positions})};
  // A recording holds the addresses of the store and the list, which move when they grow.
  const Replayer::Key key{rows,           positions,    call.wants_looks, call.wants_looks_back,
                          store_.size(1), list_.size(0)};
  replayer_.run(key, staged(filled).view({-1, rows}), [&](const Tensor& copy) {
    const Results results = run_layers(call, copy, positions);
    kept.states.copy_(results.states);
    kept.looks.copy_(results.looks);
  });
  return kept;
}

// A logit in bfloat16 may be off by a tenth, so the sums stay floats.
Tensor Decoder::logits_of(const Tensor& states) const {
  return states.is_cuda() && states.scalar_type() != at::kFloat
             ? at::mm(states, outputs_.t(), at::kFloat)
             : states.to(at::kFloat).mm(outputs_.to(at::kFloat).t());
}

Decoder::Answer Decoder::step(const neural::Call& call, const Numbers& fields, const Numbers& slots,
                              const Numbers& asked) {
  const int64_t count = fields.size() / neural::kStepFields;
  make_room(call);
  if (std::ssize(slots) > list_.size(0)) list_ = list_.new_empty({coarse(slots.size(), kShortestList)});
  list_.narrow(0, 0, slots.size()).copy_(staged(slots), true);
  const Results results = replay_layers(call, fields);
  const Tensor logits = logits_of(results.states.narrow(0, 0, count));
  const Choices best = model_.operations().choose({logits, biases_}, call.wanted);

  std::vector<Tensor> floats{best.logs.flatten()};
  if (!asked.empty()) {
    const std::vector<Tensor> places = on_device(asked).to(at::kLong).view({-1, 2}).unbind(1);
    floats.push_back(logits.take(places[1].add(places[0], logits.size(1))) + biases_.take(places[1]) -
                     best.log_sums.take(places[0]));
  }
  for (int64_t i = 0; const bool is_wanted : {call.wants_looks, call.wants_looks_back}) {
    if (is_wanted)
      floats.push_back(results.looks[i].narrow(0, 0, count).narrow(1, 0, call.longest).flatten());
    ++i;
  }
  // The second copy waits for both.
  return {best.columns.to(at::kCPU, at::kInt, true), at::cat(floats).cpu()};
}

}  // namespace termwise::libtorch
