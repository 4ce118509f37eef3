// Finding names by their capitals, and by how the whole corpus uses their words.
#pragma once

#include "mining/word_usage.h"

namespace termwise::mining {

class CapitalisedNames {
 public:
  // All three must outlive it.
  CapitalisedNames(const Side& side, const Lemmas& lemmas, const WordUsage& usage);

  std::vector<Range> find(size_t pair) const;
  // Whether a word is a name by itself.
  bool is_proper(size_t pair, size_t position) const;

 private:
  struct RunCounts {
    double all = 0;
    // After "the", and before no other noun: "the White House", but not "the Save As dialog".
    double alone = 0;
  };

  // Capitalised words in a row, without a title or a word that only opens the sentence.
  std::vector<Range> runs(size_t pair) const;
  bool is_name(size_t pair, Range run) const;

  const Side& side_;
  const Lemmas& lemmas_;
  const WordUsage& usage_;
  HashMap<PhraseKey, RunCounts> run_counts_;
};

}  // namespace termwise::mining
