// The grammar of a whole corpus. The rules of frequent patterns are stored; the others are extracted from the
// indexed corpus when a sentence needs them, which is quick because they have few occurrences.
#pragma once

#include <optional>

#include "base/parallel.h"
#include "hiero/pattern.h"

namespace termwise::hiero {

struct GrammarLimits {
  // Patterns with this many occurrences have their rules stored.
  uint32_t frequent;
  // A pattern with gaps that is not frequent is looked for only where its rarest run of words occurs, and
  // only if that has no more occurrences than this. What is lost are chance meetings of common words.
  uint32_t anchor;

  // `words` counts each of the corpus's `alignments`.
  static GrammarLimits for_corpus(size_t words, size_t alignments = 1);
};

struct StoredPattern {
  uint64_t key = 0;  // 0 in an empty slot
  uint32_t first_rule = 0;
  std::array<uint8_t, 4> sizes{};
};

constexpr ArrayFormat kGrammarFormat{"grammar", 1};

void write_grammar(const Path& path, const Vocabulary& source, const Vocabulary& target, const Bitext& bitext,
                   GrammarLimits limits, GrammarShape shape = {}, const Progress& progress = no_progress);

class Grammar {
 public:
  explicit Grammar(const Path& path);

  const Vocabulary& source_words() const { return source_words_; }
  const Vocabulary& target_words() const { return target_words_; }
  const GrammarShape& shape() const { return shape_; }
  const Bitext& bitext() const { return bitext_; }
  size_t count(WordId word) const { return word_begin_[word + 1] - word_begin_[word]; }

  // kUnknownWord for a word that the corpus lacks.
  WordId find(std::string_view word) const {
    const WordId id = source_words_.find(word);
    return count(id) > 0 ? id : kUnknownWord;
  }

  // Target words for each source word, without the markers.
  double length_ratio() const {
    const size_t markers = 2 * count(kSentenceBegin);
    return static_cast<double>(bitext_.target.size() - markers) /
           static_cast<double>(bitext_.source.size() - markers);
  }
  // The target word that a sample of its occurrences is most often linked to; kUnknownWord if there is none.
  WordId usual_translation(WordId word) const;

  // The rules of a frequent pattern.
  std::optional<RuleSet> stored(uint64_t key) const;
  // Replaces `found` with the occurrences of a pattern that is not frequent.
  void search(const Pattern& pattern, std::vector<Occurrence>& found) const;

 private:
  std::span<const uint32_t> positions_of(Words run) const;

  ArrayReader file_;
  Vocabulary source_words_;
  Vocabulary target_words_;
  Bitext bitext_;
  GrammarLimits limits_{};
  GrammarShape shape_;
  std::span<const uint32_t> suffixes_;    // positions, sorted by their next kMostSymbols words
  std::span<const uint32_t> word_begin_;  // where each word's suffixes start
  std::span<const Symbol> symbols_;
  std::span<const Rule> rules_;
  std::span<const StoredPattern> patterns_;  // a hash table with linear probing
};

}  // namespace termwise::hiero
