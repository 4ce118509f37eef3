#include "network.h"

#include <ATen/TensorOperators.h>
#include <c10/core/AutogradState.h>

#include <bit>

#include "backward.h"

namespace termwise::libtorch {
namespace {

using neural::Region;

constexpr int64_t kRowUnit = 32;
// On a GPU, filling takes at most about this share of a batch's rows.
constexpr uint32_t kFillingShare = 64;
// Logits are never all held at once.
constexpr int64_t kScoredRowsOnCpu = 512;
constexpr int64_t kScoredRowsOnGpu = 16384;

}  // namespace

// One batch's way through the network.
class Network::Pass : Forward {
 public:
  // It learns if there is an `on_complete`.
  Pass(Network& network, const std::pair<Rows, Rows>& batch, const OnComplete* on_complete)
      : Forward(network, on_complete != nullptr ? network.job_.dropout : 0),
        network_(network),
        operations_(network.operations()),
        target_(batch.second),
        on_complete_(on_complete),
        mode_(on_complete != nullptr),
        is_complete_(network.layout.regions.size()),
        pending_(network.layout.regions.size()) {
    const neural::Layout::Stack& decoder = network.layout.decoder;
    const float dropout = on_complete != nullptr ? network.job_.attention_dropout : 0;
    const Tensor encoded = encode(batch.first, dropout);
    const Pattern self{target_, target_, true, by_distance(decoder)};
    const Pattern cross{target_, batch.first, false, {}};
    states_ = run(
        decoder, embed(target_.fields[Rows::kPiece], target_.fields[Rows::kPosition], {}),
        [&](size_t, const Product& own) { return operations_.attend(own, {}, self, dropout); },
        [&](size_t l, const Product& own) {
          return operations_.attend(own, multiply(encoded, decoder.layers[l].memory), cross, dropout);
        });
  }

  Tensor logits() const {
    const int64_t targets = network_.shape.targets;
    const Tensor states = states_.slice(0, 0, target_.begins.back());
    return states.mm(outputs(network_.rounded(), targets).t()) + biases(network_.values(), targets);
  }

  // The gradient of the logits is known at once, so the output layer goes back by hand.
  Loss finish() {
    const at::NoGradGuard by_hand;
    const neural::Job& job = network_.job_;
    const int64_t columns = round_up(job.shape.targets, operations_.pads_logits() ? kUnit : 1);
    const Tensor table = outputs(network_.rounded(), columns);
    const int64_t step = states_.is_cpu() ? kScoredRowsOnCpu : kScoredRowsOnGpu;
    const int64_t first_learnt =
        job.method == neural::Method::kFineTuning ? job.shape.tag(neural::Tag::kStart) : 0;
    const Tensor gradient = like(states_);
    const Tensor total = network_.values().new_zeros({2});
    for (int64_t row = 0; row < states_.size(0); row += step) {
      const Tensor states = states_.slice(0, row, row + step);
      const Product logits{operations_.multiply(states, table.t()), biases(network_.values(), columns)};
      const Scores scores =
          operations_.score(logits, target_.fields[Rows::kExtra].slice(0, row, row + step), job.smoothing);
      total.add_(scores.losses);
      if (on_complete_ == nullptr) continue;
      biases(network_.gradients_, columns).add_(scores.bias_gradient);
      gradient.slice(0, row, row + step).copy_(operations_.multiply(logits.values, table));
      outputs(network_.gradients_, columns)
          .slice(0, first_learnt)
          .add_(operations_.multiply(logits.values.slice(1, first_learnt).t(), states));
    }
    if (on_complete_ != nullptr) {
      // Or a GPU's backward pass would be on another thread than its graph's capture and MPI.
      c10::AutogradState::get_tls_state().set_multithreading_enabled(false);
      states_.backward(gradient);
    }
    return {total[0], total[1]};
  }

 private:
  Tensor outputs(const Tensor& all, int64_t count) const {
    const int64_t width = network_.shape.width;
    return all.narrow(0, network_.layout.table.offset + network_.shape.output_begin * width, count * width)
        .view({count, width});
  }
  Tensor biases(const Tensor& all, int64_t count) const {
    return all.narrow(0, network_.layout.output_bias.offset, count).unsqueeze(0);
  }

  // The gradient of each use is added where it belongs as soon as it is known.
  Tensor use(const Region& region, const Tensor& rows) override {
    Tensor value = Forward::use(region, rows).detach();
    if (region.use == Region::Use::kFixed) return value;
    Backward::record({}, {value}, [this, &region, rows](const Tensors& own) {
      const Tensor sum = view_of(network_.gradients_, region);
      if (rows.defined()) {
        sum.index_add_(0, rows, own[0]);
      } else {
        sum.add_(own[0]);
        complete(region);
      }
      return Tensors();
    });
    return value;
  }

  void complete(const Region& region) {
    const std::vector<Region>& regions = network_.layout.regions;
    const auto frontier = [&] {
      return pending_ < regions.size() ? regions[pending_].offset : network_.layout.size;
    };
    is_complete_[region.index] = true;
    const size_t end = frontier();
    while (is_complete_[pending_ - 1] || regions[pending_ - 1].use == Region::Use::kFixed) --pending_;
    (*on_complete_)(frontier(), end);
  }

  Network& network_;
  const Operations& operations_;
  const Rows& target_;
  const OnComplete* on_complete_;
  at::AutoGradMode mode_;
  std::vector<bool> is_complete_;  // for each region
  size_t pending_;                 // all regions from this one on are complete
  Tensor states_;                  // [row][width]: the decoder's output
};

Network::Network(const neural::Job& job, std::unique_ptr<Operations> operations, at::Device device)
    : Model(job.shape, std::move(operations), device),
      job_(job),
      gradients_(values().new_zeros(values().sizes())) {}

PackedBatch Network::pack(const Batch& batch) const {
  size_t pieces = 0;
  for (const Example& example : batch) pieces += example.size();
  const int64_t unit = values().is_cpu() ? 0 : std::bit_floor(pieces / kFillingShare);
  return {batch, shape, std::max(unit, kRowUnit), values().device()};
}

Loss Network::learn(const std::pair<Rows, Rows>& batch, const OnComplete& on_complete) {
  return Pass(*this, batch, &on_complete).finish();
}
Loss Network::evaluate(const Batch& batch) { return Pass(*this, pack(batch).sides(), nullptr).finish(); }
Tensor Network::logits(const Batch& batch) { return Pass(*this, pack(batch).sides(), nullptr).logits(); }

}  // namespace termwise::libtorch
