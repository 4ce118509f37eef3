// The base forms of a corpus's words, so that all the forms of a phrase are counted together.
#pragma once

#include "mining/aligned_corpus.h"

namespace termwise::mining {

// Equal for phrases that differ only in case, spaces, hyphens, and the endings of nouns and adjectives.
using PhraseKey = uint64_t;

// A base form counts only if the corpus has it too, since a table of endings also yields words that do not
// exist.
class Lemmas {
 public:
  // `side` must outlive it.
  Lemmas(const Side& side, const Language& language);

  PhraseKey key(size_t pair, Range range) const;
  // Whether the word is a form of another noun.
  bool is_inflected(WordId word) const { return !words_[word].base.empty(); }
  // That noun, in lower case.
  const std::string& base(WordId word) const { return words_[word].base; }
  bool is_mostly_lower_case(WordId word) const { return words_[word].mostly_lower_case; }
  // See code_words.h.
  bool is_code(WordId word) const { return words_[word].code; }

 private:
  // A polynomial hash, so that a key does not depend on where the tokenizer has divided the phrase.
  struct Lemma {
    uint64_t hash = 0;
    uint64_t shift = 1;
    std::string base;
    bool mostly_lower_case = false;
    bool code = false;
  };

  const Side& side_;
  std::vector<Lemma> words_;
};

}  // namespace termwise::mining
