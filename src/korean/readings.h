// The ways to read one run of Hangul, whatever its neighbours: the cheapest paths through the lexicon's
// entries.
#pragma once

#include <forward_list>

#include "base/vocabulary.h"
#include "korean/lexicon.h"

namespace termwise::korean {

struct Reading {
  Contexts contexts;
  int cost;
  // Readings that differ only in their tags are one analysis.
  uint8_t analysis;
};

// The cheapest first. Morphemes point into its strings, so it must not move.
struct Readings {
  std::string text;
  std::forward_list<std::string> joined_forms;
  std::vector<Reading> all;
  Rows<Morpheme> morphemes;  // of each reading
  size_t analyses = 0;
};

class ReadingSearch {
 public:
  // In syllables. No stem that is guessed is longer.
  static constexpr size_t kLongestWord = 10;

  struct Query {
    std::string_view text;  // Hangul syllables, at most twice kLongestWord
    bool attached = false;  // to a token before it, so that it may start with a particle
    bool cheapest_only = false;
  };

  // The lexicon must outlive it and its results.
  explicit ReadingSearch(const Lexicon& lexicon);

  // Finds at least one.
  std::shared_ptr<const Readings> find(const Query& query) const;

 private:
  // An ending whose first letter closes the stem's last syllable.
  struct FusedEnding {
    Morpheme morpheme;
    uint16_t right;
  };
  struct Node;
  class Search;

  const Lexicon& lexicon_;
  // Typical neighbours: the right contexts before a word, spaced or attached, and the left contexts after it.
  std::array<std::vector<uint16_t>, 2> before_;
  std::vector<uint16_t> after_;
  std::vector<FusedEnding> fused_endings_;
  std::array<Contexts, 2> nouns_;  // that end in a vowel, and in a consonant
};

}  // namespace termwise::korean
