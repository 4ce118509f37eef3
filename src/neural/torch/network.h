// The Transformer as it is trained: its parameters and their gradients, each as one array of floats.
#pragma once

#include "examples.h"
#include "operations.h"

namespace termwise::training {

class Network {
 public:
  // The job must outlive it. `values` is on the device to use.
  Network(const neural::Job& job, std::unique_ptr<Operations> operations, const Tensor& values);

  const neural::Layout& layout() const { return layout_; }
  const Tensor& values() const { return values_; }
  const Tensor& gradients() const { return gradients_; }
  const Operations& operations() const { return *operations_; }
  // To be called when the values have changed.
  void refresh();

  // With dropout. Adds the gradient of `weight` times the smoothed loss.
  Loss learn(const Batch& batch, float weight);
  Loss evaluate(const Batch& batch);
  // [target piece of the batch][target]
  Tensor logits(const Batch& batch);

 private:
  class Pass;

  const neural::Job& job_;
  neural::Layout layout_;
  std::unique_ptr<Operations> operations_;
  Tensor values_;
  Tensor rounded_;  // in the type of the products
  Tensor gradients_;
};

}  // namespace termwise::training
