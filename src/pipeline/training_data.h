// Reading, cleaning and tokenising all that training learns from.
#pragma once

#include "align/links.h"
#include "base/parallel.h"
#include "base/vocabulary.h"
#include "formats/corpus.h"
#include "termwise/train.h"

namespace termwise {

// In tokens, for either side. Longer pairs are dropped and counted.
constexpr size_t kLongestTrainingSentence = 250;

struct TrainingData {
  Text source;
  Text target;  // in its own case
  Rows<align::Link> known_links;
  // This many pairs at the end were set aside for `dev`.
  size_t held_out = 0;
  std::vector<SegmentPair> dev;
  Text mono;  // in its own case
  // Changes with anything above.
  uint64_t fingerprint = 0;

  size_t pairs() const { return source.sentences.size(); }
};

TrainingData read_training_data(const TrainOptions& options, const LanguagePair& languages,
                                const Progress& progress);

}  // namespace termwise
