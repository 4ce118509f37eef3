// The HMM of Vogel, Ney and Tillmann (1996), with Och and Ney's (2003) empty words. The jump from a frequent
// word has a distribution of its own, smoothed towards the common one (He, 2007).
#pragma once

#include "align/trellis.h"

namespace termwise::align {

class Hmm : public Distortion {
 public:
  // `text` is the side whose words are the states.
  Hmm(const Text& text, float unlinked_prior);

  void infer(Trellis& trellis, std::span<double> statistics) const override;
  size_t statistics_size() const override { return 2 * weights_.size(); }
  void update(std::span<const double> statistics) override;

  // The unnormalised weight of going from state `from` to state `to`. A sentence starts at -1 and ends at its
  // length.
  float weight(Words states, int from, int to) const { return weights_[slot(states, from, to)]; }

 private:
  size_t slot(Words states, int from, int to) const;

  float unlinked_prior_;
  std::vector<uint16_t> class_of_word_;
  std::vector<float> weights_;  // [class][jump]
};

}  // namespace termwise::align
