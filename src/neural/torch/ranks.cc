#include "ranks.h"

namespace termwise::libtorch {

void Ranks::sum(const Tensor& values) {
  if (world_ != nullptr) world_->sum(values.data_ptr<float>(), values.numel());
}

void Ranks::start_sum(const Tensor& values, int owner) {
  if (world_ != nullptr) world_->start_sum(values.data_ptr<float>(), values.numel(), owner);
}

void Ranks::poll() {
  if (world_ != nullptr) world_->poll();
}

void Ranks::finish_sums() {
  if (world_ != nullptr) world_->wait();
}

void Ranks::share(const Tensor& values, std::span<const int64_t> edges) {
  if (world_ == nullptr) return;
  for (size_t owner = 0; owner + 1 < edges.size(); ++owner)
    world_->start_broadcast(values.data_ptr<float>() + edges[owner], edges[owner + 1] - edges[owner], owner);
  world_->wait();
}

}  // namespace termwise::libtorch
