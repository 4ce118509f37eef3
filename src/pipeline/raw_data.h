// Reading and cleaning all that training learns from.
#pragma once

#include "base/parallel.h"
#include "base/vocabulary.h"
#include "formats/corpus.h"
#include "termwise/train.h"

namespace termwise {

// Text in NFC.
struct RawData {
  std::vector<SegmentPair> corpus;
  std::vector<SegmentPair> entries;   // of glossaries
  std::vector<SegmentPair> held_out;  // of the corpus, if there is no dev set
  std::vector<SegmentPair> dev;
  std::vector<Text> mono;  // of each file; tokenised, in its own case
  // Pairs of the corpus that were read, and dropped.
  size_t read = 0;
  size_t empty = 0;
  size_t duplicate = 0;
  // Changes with any of the text.
  uint64_t fingerprint = 0;
};

// Whether one side has several times the tokens of the other, or a whole sentence was left untranslated.
bool is_mismatched(const SegmentPair& pair, size_t source_tokens, size_t target_tokens);

RawData read_raw_data(const TrainOptions& options, const LanguagePair& languages, const Progress& progress);

}  // namespace termwise
