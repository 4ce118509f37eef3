// The processes that train one model, and what they do together. All must make the same calls in one order.
#pragma once

#include <span>

#include "../../mpi/world.h"
#include "rows.h"

namespace termwise::libtorch {

// Tensors are floats, in one dimension. This class moves them through MPI, so they must be on the CPU.
class Ranks {
 public:
  // One alone.
  Ranks() = default;
  Ranks(mpi::World& world, int rank) : world_(&world), rank_(rank), size_(world.size()) {}
  virtual ~Ranks() = default;

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool leads() const { return rank_ == 0; }

  // Gives all of them the first one's value.
  template <class T>
  void follow(T& value) const {
    static_assert(std::is_trivially_copyable_v<T>);
    if (world_ != nullptr) world_->broadcast(&value, sizeof(value), 0);
  }

  virtual void sum(const Tensor& values);
  // Only `owner` gets this sum. It is made in the background, until finish_sums().
  virtual void start_sum(const Tensor& values, int owner);
  virtual void poll();
  virtual void finish_sums();
  // Rank r gives the others its values from edges[r] up to edges[r + 1], if there are so many edges.
  virtual void share(const Tensor& values, std::span<const int64_t> edges);

 private:
  mpi::World* world_ = nullptr;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace termwise::libtorch
