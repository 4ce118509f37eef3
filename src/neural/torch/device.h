// Where this process computes, and the fastest way that it has to do so there.
#pragma once

#include "operations.h"
#include "ranks.h"
#include "replayer.h"

namespace termwise::libtorch {

class Device {
 public:
  // Throws if there is none of that name. "cuda" gives the ranks of a machine a GPU each.
  Device(const std::string& name, const mpi::Launch& launch);

  at::Device place() const { return place_; }
  // With `mixed`, products are in 16 bits where that is faster.
  std::unique_ptr<Operations> operations(const neural::Architecture& shape, bool mixed) const;
  std::unique_ptr<Replayer> replayer(const Operations& operations) const;
  std::unique_ptr<Ranks> ranks(mpi::World& world, int rank) const;
  // Operations a second, in matrix products.
  double speed() const;

 private:
  bool stands_in_;
  at::Device place_;
};

}  // namespace termwise::libtorch
