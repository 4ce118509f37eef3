// The parallel text as the words that training learns from.
#pragma once

#include "align/links.h"
#include "hiero/source_words.h"
#include "pipeline/raw_data.h"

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
  std::vector<Text> mono;  // in its own case

  size_t pairs() const { return source.sentences.size(); }
};

TrainingData tokenize_training_data(RawData raw, const TrainOptions& options,
                                    const hiero::SourceWords& source_words, const Language& target,
                                    const Progress& progress);

}  // namespace termwise
