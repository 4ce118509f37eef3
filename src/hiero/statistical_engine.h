// The statistical engine: hierarchical translation, recasing and detokenising.
#pragma once

#include "hiero/decoder.h"
#include "hiero/problem.h"
#include "hiero/recaser.h"

namespace termwise::hiero {

struct EngineFiles {
  Path grammar;
  std::vector<Path> language_models;
  RecaserFiles recaser;
  Path weights;
  SegmenterFiles segmenter;
};

class StatisticalEngine : public Engine {
 public:
  // `languages` must outlive it.
  StatisticalEngine(const EngineFiles& files, const LanguagePair& languages);

  std::vector<std::vector<TargetSentence>> translate(const std::vector<SourceSentence>& sentences,
                                                     const Search& search) const override;

 private:
  std::vector<TargetSentence> translate(const SourceSentence& sentence, const Search& search) const;
  TargetSentence write(const SourceSentence& sentence, const Problem& problem,
                       const Derivation& derivation) const;

  const LanguagePair& languages_;
  SourceWords source_words_;
  std::unique_ptr<Models> models_;
  std::unique_ptr<Recaser> recaser_;
  Features weights_;
  Turns turns_;
  Pool<Decoder> decoders_;
};

}  // namespace termwise::hiero
