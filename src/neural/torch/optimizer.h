// Turning gradients into an update: Adam (Kingma and Ba, 2015), and for Method::kQuick, Muon (Jordan et al.,
// 2024), scaled to take Adam's rate (Liu et al., 2025).
#pragma once

#include "network.h"

namespace termwise::libtorch {

inline bool takes_muon(const neural::Job& job, const neural::Region& region) {
  return job.method == neural::Method::kQuick && region.use == neural::Region::Use::kMatrix;
}

class Optimizer {
 public:
  // Updates the regions between two offsets. The job and the network must outlive it, and the network still
  // has the values that training starts from.
  Optimizer(const neural::Job& job, Network& network, size_t begin, size_t end);

  // What a checkpoint must keep. They are laid out as the values are.
  std::vector<Tensor> moments() const { return {mean_, square_}; }
  // Updates count from 1, and `share` is how much of the run is done.
  double rate_at(uint64_t update, double share) const;
  // The numbers are on the device, so that a recorded step can be replayed with others.
  void step(const Tensor& update, const Tensor& rate);

 private:
  // Values that Adam updates alike.
  struct Group {
    double factor;
    bool decays;
    std::vector<std::pair<size_t, size_t>> parts;  // offset, size
  };
  // Matrices of one shape, which Muon updates together.
  using Family = std::vector<neural::Region>;

  void add(size_t offset, size_t size, double factor, bool decays);
  void add_tuned_groups(const neural::Region& region);
  void adam(const Group& group, const Tensor& update, const Tensor& rate);
  void muon(const Family& family, const Tensor& rate);

  const neural::Job& job_;
  Network& network_;
  Tensor start_;  // only in fine-tuning
  Tensor mean_;
  Tensor square_;
  std::vector<Group> groups_;
  std::vector<Family> families_;
};

}  // namespace termwise::libtorch
