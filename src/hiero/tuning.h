// Tuning the weights on sentences with reference translations: decoding and MERT in turn.
#pragma once

#include "hiero/models.h"
#include "hiero/source_words.h"
#include "text/engine.h"

namespace termwise::hiero {

struct TuningExample {
  SourceSentence source;
  std::vector<std::string> references;  // in NFC
};

struct TuningSetup {
  const Models& models;
  const LanguagePair& languages;
  const SourceWords& source_words;
  Features start;
  std::vector<Feature> fixed;  // their weights stay as they start
  uint64_t seed = 1;
};

// Returns the best weights that were really decoded with, the starting ones included. `has_time(seconds)` is
// asked before each round, with the time that it is likely to take.
Features tune(const TuningSetup& setup, const std::vector<TuningExample>& examples, const Progress& progress,
              const std::function<bool(double)>& has_time);

}  // namespace termwise::hiero
