// The Transformer as it is trained: its loss, and the gradients of its parameters as one array of floats.
#pragma once

#include "model.h"

namespace termwise::libtorch {

class Network : public Model {
 public:
  // Told, as the backward pass goes, that the gradients between two offsets are now complete. It starts
  // from the end of the layout and leaves out the embeddings, which are complete only when the pass is.
  using OnComplete = std::function<void(size_t begin, size_t end)>;

  // The job must outlive it.
  Network(const neural::Job& job, std::unique_ptr<Operations> operations, at::Device device);

  const Tensor& gradients() const { return gradients_; }
  // Batches come in few sizes, since code is prepared for each.
  PackedBatch pack(const Batch& batch) const;

  // With dropout. Adds the gradient of the smoothed loss.
  Loss learn(const std::pair<Rows, Rows>& batch, const OnComplete& on_complete = [](size_t, size_t) {});
  Loss evaluate(const Batch& batch);
  // [target piece of the batch][target]
  Tensor logits(const Batch& batch);

 private:
  class Pass;

  const neural::Job& job_;
  Tensor gradients_;
};

}  // namespace termwise::libtorch
