// Model 4's search: moves and swaps up to a local maximum, whose neighbours stand in for all alignments
// (Brown et al., 1993).
#pragma once

#include <boost/container/static_vector.hpp>

#include "align/model4.h"

namespace termwise::align {

class HillClimber {
 public:
  // For each output, one more than the position of its state; 0 for the empty word.
  using Alignment = std::span<uint16_t>;

  // Changes `alignment` in place. The trellis holds translation probabilities.
  HillClimber(const Model4& model, Trellis& trellis, Words outputs, Alignment alignment);

  void climb();
  // Turns the trellis into posteriors, and adds the expected counts. Before climb(), the alignment has no
  // neighbours and so counts alone.
  void count(std::vector<Model4::Count>& counts);

 private:
  static constexpr uint16_t kNoOutput = UINT16_MAX;

  // `output` goes to `state`. In a swap, `other` takes its place.
  struct Change {
    uint16_t output;
    uint16_t state;
    uint16_t other = kNoOutput;
  };
  struct Neighbour {
    Change change;
    double ratio;  // of its probability to the alignment's
  };
  using Cept = boost::container::static_vector<uint16_t, Model4::kMostFertility + 1>;
  using Cepts = boost::container::static_vector<uint16_t, 4>;

  float translation(size_t output, size_t state) const {
    return state == 0 ? trellis_.unlinked[output] : trellis_.row(output)[state - 1];
  }
  bool improve(uint16_t output);
  double ratio(Change change);
  // Returns the change that undoes it.
  Change apply(Change change);
  void relink(uint16_t output, uint16_t state);
  Cepts affected(Change change) const;
  template <class Visit>
  void each_parameter(size_t state, const Visit& visit) const;
  double score(size_t state) const;

  const Model4& model_;
  Trellis& trellis_;
  Words outputs_;
  Alignment alignment_;
  std::vector<Cept> cepts_;     // the outputs of each state, in order; the first is unused
  std::vector<double> scores_;  // of each state's fertility and distortion
  size_t unlinked_ = 0;
  std::vector<Neighbour> neighbours_;
};

}  // namespace termwise::align
