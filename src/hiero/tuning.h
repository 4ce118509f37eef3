// Tuning the weights on sentences with reference translations: decoding and MERT in turn.
#pragma once

#include "hiero/models.h"
#include "text/engine.h"

namespace termwise::hiero {

struct TuningExample {
  SourceSentence source;
  std::vector<std::string> references;  // in NFC
};

// Returns the best weights that were really decoded with, the untuned ones included. `has_time(seconds)` is
// asked before each round, with the time that it is likely to take.
Features tune(const Models& models, const LanguagePair& languages, const std::vector<TuningExample>& examples,
              uint64_t seed, const Progress& progress, const std::function<bool(double)>& has_time);

}  // namespace termwise::hiero
