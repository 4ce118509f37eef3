#include "learner.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/empty.h>

#include <cmath>

namespace termwise::libtorch {
namespace {

using neural::Region;

// The gradients are summed in about this many steps, besides those that their owners make necessary.
constexpr size_t kBuckets = 8;

enum Number : uint8_t { kUpdate, kRate, kPerPiece, kNumbers };

// Stretches of whole regions, which take the optimiser about equally long.
std::vector<int64_t> divide(const neural::Job& job, const neural::Layout& layout, int ranks) {
  const auto cost_of = [&](const Region& region) {
    return region.size() * (takes_muon(job, region) ? std::min(region.rows, region.columns) / 4.0 : 1.0);
  };
  double total = 0;
  for (const Region& region : layout.regions) total += cost_of(region);
  std::vector<int64_t> edges{0};
  for (double before = 0; const Region& region : layout.regions) {
    const int owner = std::min<int>((before + cost_of(region) / 2) / total * ranks, ranks - 1);
    edges.resize(owner + 1, region.offset);
    before += cost_of(region);
  }
  edges.resize(ranks + 1, layout.size);
  return edges;
}

}  // namespace

Learner::Learner(const neural::Job& job, Network& network, Ranks& ranks, Replayer& replayer)
    : job_(job),
      network_(network),
      ranks_(ranks),
      replayer_(replayer),
      edges_(divide(job, network.layout, ranks.size())),
      optimizer_(job, network, edges_[ranks.rank()], edges_[ranks.rank() + 1]),
      own_gradients_(network.gradients().slice(0, edges_[ranks.rank()], edges_[ranks.rank() + 1])),
      totals_(network.values().new_zeros({2})),
      record_(network.values().new_zeros({2})) {
  const neural::Layout& layout = network.layout;
  size_t end = layout.size;
  for (auto region = layout.regions.rbegin(); ranks.size() > 1 && end > 0; ++region) {
    const int owner = std::ranges::lower_bound(edges_, static_cast<int64_t>(end)) - edges_.begin() - 1;
    // The embeddings are complete only at the end, and nothing else should wait for them.
    const bool is_edge =
        std::cmp_equal(region->offset, edges_[owner]) || region->index == layout.positions.index;
    if (region->offset < end && (is_edge || end - region->offset >= layout.size / kBuckets))
      buckets_.push_back({region->offset, std::exchange(end, region->offset), owner});
  }
}

void Learner::start_sums(size_t from) {
  for (; is_last_batch_ && started_ < buckets_.size() && buckets_[started_].begin >= from; ++started_) {
    const Bucket& bucket = buckets_[started_];
    ranks_.start_sum(network_.gradients().slice(0, bucket.begin, bucket.end), bucket.owner);
  }
}

void Learner::learn(const Batch& batch) {
  const auto on_complete = [this](size_t begin, size_t end) {
    const auto is_new = [&](const Bucket& bucket) { return bucket.begin >= begin && bucket.begin < end; };
    if (std::ranges::any_of(buckets_, is_new)) replayer_.on_host([this, begin] { start_sums(begin); });
    ranks_.poll();
  };
  const PackedBatch packed = network_.pack(batch);
  replayer_.run(packed.sizes(), packed.numbers(), [&](const Tensor& numbers) {
    totals_[0].add_(network_.learn(packed.sides(numbers), on_complete).plain);
  });
}

void Learner::step(const Tensor& numbers) {
  const Tensor norm = totals_[1].sqrt() * numbers[kPerPiece];
  own_gradients_.mul_(numbers[kPerPiece] * (job_.clip / norm).clamp_max(1));
  optimizer_.step(numbers[kUpdate], numbers[kRate]);
  record_[0].add_(totals_[0]);
  // A norm that is not finite makes it NaN.
  record_[1].copy_(record_[1].maximum(totals_[0] * numbers[kPerPiece] + 0 * norm));
  totals_.zero_();
  network_.gradients().zero_();
}

void Learner::update(Batch examples, uint64_t number, double share) {
  size_t pieces = 0;
  for (const Example& example : examples) pieces += example.target.size();
  const size_t each = (job_.delay + ranks_.size() - 1) / ranks_.size();
  const std::vector<Batch> batches = deal(std::move(examples), each * ranks_.size());
  started_ = 0;
  for (size_t i = 0; i < each; ++i) {
    is_last_batch_ = i + 1 == each;
    if (const Batch& batch = batches[i * ranks_.size() + ranks_.rank()]; !batch.empty()) learn(batch);
  }
  start_sums(0);
  ranks_.finish_sums();
  totals_[1].copy_(own_gradients_.dot(own_gradients_));
  ranks_.sum(totals_);

  const Tensor numbers = at::empty({kNumbers}, at::dtype(at::kFloat).pinned_memory(!totals_.is_cpu()));
  auto* values = numbers.data_ptr<float>();
  values[kUpdate] = number;
  values[kRate] = optimizer_.rate_at(number, share);
  values[kPerPiece] = 1.0F / pieces;
  replayer_.run({}, numbers, [this](const Tensor& copy) { step(copy); });
  ranks_.share(network_.values(), edges_);
  network_.refresh();
}

std::optional<double> Learner::take_loss() {
  const Tensor record = record_.to(at::kCPU, at::kDouble);
  record_.zero_();
  // Only a broken model does so much worse than guessing.
  if (record[1].item<double>() <= 4 * std::log(job_.shape.targets)) return record[0].item<double>();
  return std::nullopt;
}

std::vector<Tensor> Learner::state() const {
  std::vector<Tensor> tensors = optimizer_.moments();
  tensors.push_back(network_.values());
  return tensors;
}

void Learner::gather() const {
  for (const Tensor& moment : optimizer_.moments()) ranks_.share(moment, edges_);
}

}  // namespace termwise::libtorch
