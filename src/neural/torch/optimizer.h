// Turning gradients into an update: Adam (Kingma and Ba, 2015), and for Method::kQuick, Muon (Jordan et al.,
// 2024), scaled to take Adam's rate (Liu et al., 2025).
#pragma once

#include "network.h"

namespace termwise::training {

class Optimizer {
 public:
  // Both must outlive it. The network still has the values that training starts from.
  Optimizer(const neural::Job& job, Network& network);

  // What a checkpoint must keep.
  std::vector<Tensor> moments() const { return {mean_, square_}; }
  // Updates count from 1, and `share` is how much of the run is done. Clears the gradients. Returns false,
  // and changes no value, if they are not finite.
  bool step(uint64_t update, double share);

 private:
  // Values that Adam updates at one rate.
  struct Group {
    size_t offset;
    size_t size;
    double factor;
    bool decays;
  };
  // Matrices of one shape, which Muon updates together.
  using Family = std::vector<neural::Region>;

  void add_tuned_groups(const neural::Region& region);
  double rate_at(uint64_t update, double share) const;
  void adam(const Group& group, uint64_t update, double rate);
  void muon(const Family& family, double rate);

  const neural::Job& job_;
  Network& network_;
  Tensor start_;  // only in fine-tuning
  Tensor mean_;
  Tensor square_;
  std::vector<Group> groups_;
  std::vector<Family> families_;
};

}  // namespace termwise::training
