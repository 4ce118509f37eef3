// A phrase table with relative frequencies in both directions (Koehn, Och and Marcu, 2003), for the phrases
// that could be terms. It keeps where each was seen.
#pragma once

#include "mining/lemmas.h"

namespace termwise::mining {

// In tokens, for either side.
constexpr size_t kLongestPhrase = 6;

// Whether a token is a mark inside a word, as in "read-only" and "O'Brien".
bool joins_words(const Side& side, size_t pair, size_t position);

// Whether a hyphen follows, before which a word may lose its ending: "Adress- und Kontodaten".
inline bool opens_compound(const Side& side, size_t pair, Range range) {
  return side.text(pair).substr(side.span(pair, range).end).starts_with('-');
}

// Whether it starts and ends with a content word, and holds no protected token and no punctuation between its
// words.
bool is_candidate(const Side& side, size_t pair, Range range);

struct Occurrence {
  uint32_t pair;
  Range source;
  Range target;  // empty if the links give the source no candidate there
};

struct Translation {
  std::vector<Occurrence> occurrences;
  double forward = 0;   // p(target | source)
  double backward = 0;  // p(source | target)
};

class PhraseTable {
 public:
  // Holds the source phrases that occur at least `min_count` times. The lemmas of the target must outlive it.
  PhraseTable(const AlignedCorpus& corpus, const LanguagePair& languages, const Lemmas& source,
              const Lemmas& target, size_t min_count);

  // Phrases are numbered in the order of their first occurrence.
  size_t size() const { return occurrences_.size(); }
  // In the order of the corpus.
  std::span<const Occurrence> occurrences(size_t phrase) const { return occurrences_[phrase]; }
  // The most probable first.
  std::vector<Translation> translations(size_t phrase) const;

 private:
  const Lemmas& target_;
  std::vector<std::vector<Occurrence>> occurrences_;
  HashMap<PhraseKey, uint32_t> target_counts_;  // with any source, however rare
};

}  // namespace termwise::mining
