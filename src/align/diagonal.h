// The log-linear Model 2 of Dyer et al. (2012, 2013): a link's prior falls with its distance from the
// diagonal.
#pragma once

#include "align/trellis.h"

namespace termwise::align {

// p(state i | output j) is proportional to exp(-tension * |(i + 1/2) / n - (j + 1/2) / m|).
class Diagonal : public Distortion {
 public:
  Diagonal(double tension, float unlinked_prior) : tension_(tension), unlinked_prior_(unlinked_prior) {}

  void infer(Trellis& trellis, std::span<double> statistics) const override;
  size_t statistics_size() const override { return 3; }
  void update(std::span<const double> statistics) override;

 private:
  double tension_;
  float unlinked_prior_;
};

}  // namespace termwise::align
