// One direction of IBM Model 4 (Brown et al., 1993): its fertility and distortion parameters.
#pragma once

#include <algorithm>

#include "align/trellis.h"

namespace termwise::align {

class Model4 {
 public:
  static constexpr size_t kClasses = 50;
  static constexpr size_t kMostFertility = 9;
  // The chance that a word brings an unlinked one with it. EM would overrate it, because the other words'
  // distortion is deficient (Och and Ney, 2003).
  static constexpr double kSpurious = 0.05;

  struct Count {
    uint32_t parameter;
    float weight;
  };

  // The class of each word of the two sides. They must outlive it.
  Model4(std::span<const uint8_t> state_classes, std::span<const uint8_t> output_classes);

  // These three name parameters. n(fertility | state word):
  static uint32_t fertility(WordId state, size_t outputs) {
    return kFertilities + state * (kMostFertility + 1) + outputs;
  }
  // d1(jump from the centre of the previous cept | class of its state word, class of the output word):
  uint32_t head(WordId previous, WordId output, int jump) const {
    return (state_classes_[previous] * kClasses + output_classes_[output]) * kJumps + jump_slot(jump);
  }
  // d>1(jump from the cept's last output | class of the output word):
  uint32_t follower(WordId output, int jump) const {
    return kFollowers + output_classes_[output] * kJumps + jump_slot(jump);
  }
  float operator[](uint32_t parameter) const { return probabilities_[parameter]; }

  // The probability that so many of the outputs come from the empty word, over that of one fewer.
  static double spurious_ratio(size_t unlinked, size_t outputs);

  void add(std::span<const Count> counts);
  // The M step, which clears the counts. Each distribution is smoothed towards the mean of its kind.
  void update();

 private:
  // Longer jumps share the probability of this one.
  static constexpr int kLongestJump = 40;
  static constexpr uint32_t kJumps = 2 * kLongestJump + 1;
  static constexpr uint32_t kFollowers = kClasses * kClasses * kJumps;
  static constexpr uint32_t kFertilities = kFollowers + kClasses * kJumps;

  static uint32_t jump_slot(int jump) { return std::clamp(jump, -kLongestJump, kLongestJump) + kLongestJump; }
  void estimate(size_t begin, size_t end, size_t outcomes, double smoothing);

  std::span<const uint8_t> state_classes_;
  std::span<const uint8_t> output_classes_;
  std::vector<float> probabilities_;
  std::vector<double> counts_;
};

}  // namespace termwise::align
