// Rules of the hierarchical grammar (Chiang, 2007).
#pragma once

#include <span>
#include <vector>

#include "base/vocabulary.h"
#include "hiero/features.h"

namespace termwise::hiero {

// Words and non-terminals on a rule's source side, in any grammar.
constexpr size_t kMostSymbols = 7;
constexpr size_t kMostGaps = 2;
// Words of the corpus that a rule and what it embeds may cover, on either side.
constexpr size_t kLongestSpan = 15;

// The defaults are those of cdec and the paper.
struct GrammarShape {
  uint32_t symbols = 5;  // on a rule's source side
  uint32_t span = 15;    // words of the input that a rule may cover
};

// A symbol of a rule's target side: a word, or the first or second non-terminal of the source side.
struct Symbol {
  static constexpr WordId kFirstGap = (1 << 24) - 2;

  WordId word : 24;
  uint32_t links : 8;  // bit i: linked to the source side's i-th word

  static constexpr Symbol gap(size_t index) { return {static_cast<WordId>(kFirstGap + index) & 0xFFFFFF, 0}; }
  static constexpr Symbol of(WordId id, uint32_t linked = 0) { return {id & 0xFFFFFF, linked & 0xFF}; }
  bool is_gap() const { return word >= kFirstGap; }
  size_t gap_index() const { return word - kFirstGap; }
};

// The rest of the symbols' range numbers the words that a sentence brings along.
constexpr WordId kMostTargetWords = 15'000'000;

// A target side with its statistics. The source side is the key that it is found under.
struct Rule {
  float lexical_target = 0;
  float lexical_source = 0;
  uint32_t first_symbol = 0;
  uint16_t count = 1;  // among the sampled occurrences of the source side
  uint16_t source_count = 1;
  uint16_t length = 0;
  uint16_t unlinked = 0;

  std::span<const Symbol> target(const Symbol* symbols) const { return {symbols + first_symbol, length}; }
};

Features features_of(const Rule& rule, std::span<const Symbol> target);

// A source side is a pattern that starts and ends with a word, with a non-terminal on neither, either or both
// sides.
enum Edges : uint8_t { kNoEdgeGap = 0, kLeftGap = 1, kRightGap = 2, kBothGaps = 3 };

// The rules of one pattern, in the order of their Edges.
struct RuleSet {
  std::span<const Rule> rules;
  std::array<uint8_t, 4> sizes{};
  const Symbol* symbols = nullptr;
};

}  // namespace termwise::hiero
