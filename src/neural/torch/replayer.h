// Doing the same work again on other numbers. This class just does it; a GPU's records it as CUDA graphs.
#pragma once

#include <functional>

#include "rows.h"

namespace termwise::libtorch {

class Replayer {
 public:
  using Key = std::vector<int64_t>;

  explicit Replayer(at::Device device) : device_(device) {}
  virtual ~Replayer() = default;

  // `work` gets `input` on the device. For one key it must always ask the same of the device, must not wait
  // for it, and must leave its results in tensors that were there before. A replay does not call it.
  virtual void run(const Key& /*key*/, const Tensor& input, const std::function<void(const Tensor&)>& work) {
    work(input.to(device_, input.scalar_type(), true));
  }
  // From within the work: something for the host to do at this point, in a replay too.
  virtual void on_host(const std::function<void()>& action) { action(); }

 protected:
  at::Device device_;
};

}  // namespace termwise::libtorch
