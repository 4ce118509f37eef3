// Telling when a translation has begun to repeat itself more than its source does.
#pragma once

#include "neural/subwords.h"

namespace termwise::neural {

class LoopGuard {
 public:
  // Allows everything.
  LoopGuard() = default;
  LoopGuard(const Pieces& source, size_t words);

  // Whether the last of `pieces` makes a loop.
  bool loops(const Pieces& pieces, const Subwords& subwords) const;

 private:
  size_t most_repeats_ = SIZE_MAX;
  bool lone_word_ = false;
};

}  // namespace termwise::neural
