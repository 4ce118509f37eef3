// Learning which analyses are right, without labels. Morphemes come from a hierarchical Pitman-Yor bigram
// model (Goldwater, Griffiths and Johnson, 2009), and a block sampler draws the analyses of a whole sentence
// at once by forward filtering and backward sampling (Mochihashi, Yamada and Ueda, 2009).
#pragma once

#include "base/parallel.h"
#include "bayes/restaurant.h"
#include "korean/morpheme_model.h"

namespace termwise::korean {

class MorphemeSampler {
 public:
  // The two priors are where sampling starts.
  explicit MorphemeSampler(Prior prior, bayes::PitmanYor unigrams = {}, bayes::PitmanYor bigrams = {});
  MorphemeSampler(const MorphemeSampler&) = delete;
  MorphemeSampler& operator=(const MorphemeSampler&) = delete;

  // Add all sentences before the first sweep. Empty ones are left out.
  void add(std::span<const Word> sentence);
  void sweep(Random& random);
  void resample_priors(Random& random);

  // For each word of a sentence, the index of its present analysis.
  std::span<const uint8_t> choices(size_t sentence) const { return choices_[sentence]; }
  // Writes the model that the present seating gives.
  void write(const Path& path) const;

 private:
  double probability(WordId context, WordId morpheme) const;
  void resample(size_t sentence, Random& random);
  // With the markers.
  std::vector<WordId> morphemes_of(size_t sentence, std::span<const uint8_t> choices) const;

  Prior prior_;
  bayes::PitmanYor unigram_prior_;
  bayes::PitmanYor bigram_prior_;
  Vocabulary vocabulary_;
  std::vector<double> base_;
  Candidates candidates_;
  std::vector<size_t> first_word_{0};  // of each sentence
  std::vector<std::vector<uint8_t>> choices_;
  bayes::Restaurant unigrams_{unigram_prior_};
  std::vector<bayes::Restaurant> bigrams_;  // by context
  bayes::Journal journal_;
};

// Learns a model from lines in NFC, and writes it.
void learn_morphemes(const Analyser& analyser, std::span<const std::string_view> lines, Prior prior,
                     uint64_t seed, const Path& path, const Progress& progress = no_progress);

}  // namespace termwise::korean
