// One update after another, on all ranks together. Each rank owns a stretch of the parameters: it gets the
// sum of their gradients, updates them and hands them out, as in ZeRO (Rajbhandari et al., 2020).
#pragma once

#include "optimizer.h"
#include "ranks.h"
#include "replayer.h"

namespace termwise::libtorch {

class Learner {
 public:
  // All must outlive it. The network still has the values that training starts from.
  Learner(const neural::Job& job, Network& network, Ranks& ranks, Replayer& replayer);

  // Each rank is given all the examples, and reads only its part. It does not wait for the device.
  // See Optimizer::rate_at() for the rest.
  void update(Batch examples, uint64_t number, double share);
  // Waits for the device. The sum of the loss since the last call, or nothing if training has diverged.
  std::optional<double> take_loss();

  // What a checkpoint must keep. Until gather(), a rank has only its own stretch of the moments.
  std::vector<Tensor> state() const;
  void gather() const;

 private:
  // Gradients that are summed in one go.
  struct Bucket {
    size_t begin;
    size_t end;
    int owner;
  };

  void learn(const Batch& batch);
  void start_sums(size_t from);
  void step(const Tensor& numbers);

  const neural::Job& job_;
  Network& network_;
  Ranks& ranks_;
  Replayer& replayer_;
  std::vector<int64_t> edges_;   // of the ranks' stretches
  std::vector<Bucket> buckets_;  // in the order in which they become complete
  size_t started_ = 0;           // of the buckets
  bool is_last_batch_ = false;
  Optimizer optimizer_;
  Tensor own_gradients_;
  Tensor totals_;  // of an update: the loss, and the square of the gradient's norm
  Tensor record_;  // since take_loss(): the sum of the loss, and its highest mean in an update
};

}  // namespace termwise::libtorch
