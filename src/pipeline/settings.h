// What a preset and the other options of training come to.
#pragma once

#include "hiero/rule.h"
#include "hiero/source_words.h"
#include "termwise/train.h"

namespace termwise {

struct Settings {
  std::vector<Aligner> aligners;  // the slowest first
  hiero::MorphemeScheme morphemes;
  hiero::GrammarShape shape;
  size_t target_order = 4;  // of the language model of the parallel text
  bool class_model = false;
  hiero::Features start_weights{};
  std::vector<hiero::Feature> unused_features;
  // Differs between options that make different models from the same text.
  std::string fingerprint;
};

Settings settings_for(const TrainOptions& options);

}  // namespace termwise
