// A learnt morpheme model, which chooses among the analyser's analyses.
#pragma once

#include "korean/candidates.h"
#include "lm/model.h"

namespace termwise::korean {

// The paper's base distribution: a geometric length, and characters from a uniform alphabet.
double base_probability(std::string_view form, Prior prior);

class MorphemeModel {
 public:
  // `prior` is the one that it was learnt with.
  MorphemeModel(const Path& path, Prior prior) : bigrams_(path), prior_(prior) {}

  // Gives each analysis its posterior probability. Those of the most probable segmentation come first.
  void weigh(std::span<Word> sentence) const;

 private:
  lm::Model bigrams_;
  Prior prior_;
};

}  // namespace termwise::korean
