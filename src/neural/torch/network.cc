#include "network.h"

#include <ATen/Functions.h>
#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>

namespace termwise::training {
namespace {

using neural::Layout;
using neural::Region;

// The matrix library prepares code for each shape, so there should be few.
constexpr size_t kRowUnit = 32;
// Logits are never all held at once.
constexpr int64_t kScoredRowsOnCpu = 512;
constexpr int64_t kScoredRowsOnGpu = 8192;

// One side of a batch.
struct Rows {
  Begins begins{0};
  std::vector<int64_t> pieces;
  std::vector<int64_t> positions;
  std::vector<int64_t> extras;  // a source piece's role, or the label of a target piece

  void add(int64_t piece, int64_t extra) {
    positions.push_back(static_cast<int64_t>(pieces.size()) - begins.back());
    pieces.push_back(piece);
    extras.push_back(extra);
  }
  void end_sentence() { begins.push_back(static_cast<int32_t>(pieces.size())); }
  void fill(int64_t extra) {
    while (pieces.size() % kRowUnit != 0) add(0, extra);
  }
};

}  // namespace

// One batch's way through the network. Each use of a parameter is a leaf of its own, whose gradient is then
// added where it belongs.
class Network::Pass {
 public:
  Pass(Network& network, const Batch& batch, bool learns)
      : network_(network),
        shape_(network.job_.shape),
        layout_(network.layout_),
        operations_(*network.operations_),
        mode_(learns),
        learns_(learns),
        dropout_(learns ? network.job_.dropout : 0),
        attention_dropout_(learns ? network.job_.attention_dropout : 0) {
    for (const Example& example : batch) {
      for (const uint32_t word : example.source)
        source_.add(word % (1U << neural::kRoleShift), word >> neural::kRoleShift);
      for (uint32_t last = shape_.start; const uint32_t piece : example.target)
        target_.add(std::exchange(last, piece), piece);
      source_.end_sentence();
      target_.end_sentence();
    }
    source_.fill(static_cast<int64_t>(neural::Role::kPad));
    target_.fill(-1);
    states_ = run(layout_.decoder, target_, run(layout_.encoder, source_, {}));
  }

  Tensor logits() const {
    const Tensor states = states_.slice(0, 0, target_.begins.back());
    return states.mm(outputs(network_.rounded_).t()) + view_of(network_.values_, layout_.output_bias);
  }

  // The gradient of the logits is known at once, so the output layer goes back by hand.
  Loss finish(float weight) {
    const at::NoGradGuard by_hand;
    const Tensor table = outputs(network_.rounded_);
    const Tensor labels = on_device(target_.extras);
    const Tensor gradient = at::empty_like(states_);
    const int64_t step = states_.is_cpu() ? kScoredRowsOnCpu : kScoredRowsOnGpu;
    const int64_t first_learnt =
        network_.job_.method == neural::Method::kFineTuning ? shape_.tag(neural::Tag::kStart) : 0;
    Loss total{at::zeros({}, network_.values_.options()), at::zeros({}, network_.values_.options())};
    for (int64_t row = 0; row < states_.size(0); row += step) {
      const Tensor states = states_.slice(0, row, row + step);
      const Product logits{operations_.multiply(states, table.t()),
                           view_of(network_.values_, layout_.output_bias)};
      const Loss loss = operations_.score(logits, labels.slice(0, row, row + step), network_.job_.smoothing,
                                          weight, view_of(network_.gradients_, layout_.output_bias));
      total = {total.smoothed + loss.smoothed, total.plain + loss.plain};
      if (!learns_) continue;
      gradient.slice(0, row, row + step).copy_(operations_.multiply(logits.values, table));
      outputs(network_.gradients_)
          .slice(0, first_learnt)
          .add_(operations_.multiply(logits.values.slice(1, first_learnt).t(), states).to(at::kFloat));
    }
    if (!learns_) return total;
    states_.backward(gradient);
    for (const Leaf& leaf : leaves_) {
      const Tensor sum = view_of(network_.gradients_, leaf.region);
      const Tensor own = leaf.value.grad().to(at::kFloat);
      leaf.rows.defined() ? sum.index_add_(0, leaf.rows, own) : sum.add_(own);
    }
    return total;
  }

 private:
  struct Leaf {
    Region region;
    Tensor rows;  // undefined for all
    Tensor value;
  };

  Tensor on_device(const std::vector<int64_t>& numbers) const {
    return at::tensor(numbers, at::kLong).to(network_.values_.device());
  }

  Tensor outputs(const Tensor& all) const {
    return view_of(all, layout_.table).narrow(0, shape_.output_begin, shape_.targets);
  }

  Tensor use(const Region& region, const Tensor& rows = {}) {
    Tensor value = view_of(region.use == Region::Use::kMatrix ? network_.rounded_ : network_.values_, region);
    if (rows.defined()) value = value.index_select(0, rows);
    if (!learns_ || region.use == Region::Use::kFixed) return value;
    return leaves_.emplace_back(region, rows, value.detach().requires_grad_()).value;
  }

  Product multiply(const Tensor& input, const Layout::Affine& linear) {
    return {operations_.multiply(input, use(linear.weight).t()), use(linear.bias)};
  }

  Tensor embed(const Rows& rows, bool is_source) {
    Tensor sum = use(layout_.table, on_device(rows.pieces));
    if (is_source && shape_.annotation.roles) sum = sum + use(layout_.roles, on_device(rows.extras));
    sum = sum * shape_.embedding_scale;
    if (shape_.positions > 0)
      sum = sum + use(layout_.positions, on_device(rows.positions).clamp_max(int64_t{shape_.positions} - 1));
    return operations_.activate({sum, at::zeros({1, shape_.width}, sum.options())}, std::nullopt, dropout_);
  }

  // A block's product is added by the next normalisation: its own, or with norm_first the next block's.
  Tensor run(const Layout::Stack& stack, const Rows& rows, const Tensor& encoded) {
    const bool decodes = encoded.defined();
    State state{embed(rows, !decodes), {}};
    if (!shape_.norm_first) state.input = state.stream.to(operations_.type());
    Product pending;
    const auto normalize = [&](const Layout::Affine& norm) {
      state =
          operations_.add_and_normalize(state.stream, pending, use(norm.weight), use(norm.bias), dropout_);
    };
    const auto run_block = [&](const Layout::Block& block, const auto& inner) {
      if (shape_.norm_first) normalize(block.norm);
      pending = multiply(inner(multiply(state.input, block.in)), block.out);
      if (!shape_.norm_first) normalize(block.norm);
    };
    const Pattern self{rows.begins, rows.begins, decodes,
                       shape_.reach > 0 ? use(stack.by_distance) : Tensor()};
    const Pattern cross{rows.begins, source_.begins, false, {}};
    for (const Layout::Layer& layer : stack.layers) {
      run_block(layer.self,
                [&](const Product& own) { return operations_.attend(own, {}, self, attention_dropout_); });
      if (decodes) {
        run_block(layer.cross, [&](const Product& own) {
          return operations_.attend(own, multiply(encoded, layer.memory), cross, attention_dropout_);
        });
      }
      run_block(layer.feed,
                [&](const Product& own) { return operations_.activate(own, shape_.activation, 0); });
    }
    if (shape_.norm_first) normalize(stack.last_norm);
    return state.input;
  }

  Network& network_;
  const neural::Architecture& shape_;
  const Layout& layout_;
  const Operations& operations_;
  at::AutoGradMode mode_;
  bool learns_;
  float dropout_;
  float attention_dropout_;
  Rows source_;
  Rows target_;
  std::vector<Leaf> leaves_;
  Tensor states_;  // [row][width]: the decoder's output
};

Network::Network(const neural::Job& job, std::unique_ptr<Operations> operations, const Tensor& values)
    : job_(job),
      layout_(job.shape),
      operations_(std::move(operations)),
      values_(values),
      rounded_(values.to(operations_->type())),
      gradients_(at::zeros_like(values)) {}

void Network::refresh() { rounded_.copy_(values_); }

Loss Network::learn(const Batch& batch, float weight) { return Pass(*this, batch, true).finish(weight); }
Loss Network::evaluate(const Batch& batch) { return Pass(*this, batch, false).finish(0); }
Tensor Network::logits(const Batch& batch) { return Pass(*this, batch, false).logits(); }

}  // namespace termwise::training
