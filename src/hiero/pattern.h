// Source patterns with gaps, and their occurrences in the corpus (Lopez, 2007).
#pragma once

#include "base/hash.h"
#include "hiero/bitext.h"

namespace termwise::hiero {

// Words with up to two gaps between them.
struct Pattern {
  std::array<WordId, kMostSymbols> words{};
  uint8_t size = 0;
  uint8_t gaps_before = 0;   // bit i: a gap stands before word i
  uint8_t most_symbols = 0;  // that it and its rules may have
  uint64_t key = 0;

  static Pattern empty(GrammarShape shape) { return {.most_symbols = static_cast<uint8_t>(shape.symbols)}; }

  size_t gaps() const { return std::popcount(gaps_before); }
  size_t symbols() const { return size + gaps(); }
  bool gap_before(size_t word) const { return (gaps_before >> word & 1) != 0; }

  bool can_extend(bool gap) const {
    return symbols() + (gap ? 2 : 1) <= most_symbols && (!gap || (size > 0 && gaps() < kMostGaps)) &&
           (size == 0 || words[size - 1] != kSentenceEnd);
  }
  bool can_have(Edges edges) const {
    const size_t more = std::popcount(static_cast<unsigned>(edges));
    return symbols() + more <= most_symbols && gaps() + more <= kMostGaps &&
           ((edges & kLeftGap) == 0 || words[0] != kSentenceBegin) &&
           ((edges & kRightGap) == 0 || words[size - 1] != kSentenceEnd);
  }
  uint64_t extended_key(WordId word, bool gap) const {
    return extend_hash(key, (uint64_t{word} << 32) | (gap ? 1 : 0));
  }
  Pattern extended(WordId word, bool gap) const {
    Pattern longer = *this;
    longer.key = extended_key(word, gap);
    longer.gaps_before |= (gap ? 1 : 0) << size;
    longer.words[longer.size++] = word;
    return longer;
  }
};

struct Occurrence {
  uint32_t begin;
  uint32_t words;  // bit i: begin + i is one of the pattern's words

  uint32_t end() const { return begin + std::bit_width(words); }
};

// Calls visit(word, longer occurrence) for each word that can follow an occurrence, directly or after a gap.
// Only gaps that are phrases can become non-terminals, so no others are visited.
template <class Visit>
void extend_right(const Bitext& bitext, Occurrence at, bool gap, const Visit& visit) {
  const uint32_t end = at.end();
  if (end - at.begin >= kLongestSpan || bitext.words[end - 1] == kSentenceEnd) return;
  // Bit i of `steps` is the word at end + i.
  uint32_t steps = gap ? uint32_t{bitext.source[end].phrases} << 1 : 1;
  for (steps &= (1U << (at.begin + kLongestSpan - end)) - 1; steps != 0; steps &= steps - 1) {
    const uint32_t position = end + std::countr_zero(steps);
    if (bitext.words[position - 1] == kSentenceEnd) return;
    visit(bitext.words[position], Occurrence{at.begin, at.words | 1U << (position - at.begin)});
  }
}

// Calls visit(longer occurrence) for each place where `word` comes before an occurrence.
template <class Visit>
void extend_left(const Bitext& bitext, Occurrence at, WordId word, bool gap, const Visit& visit) {
  const uint32_t room = kLongestSpan - (at.end() - at.begin);
  for (uint32_t step = 1; step <= (gap ? room : std::min(room, 1U)); ++step) {
    const uint32_t position = at.begin - step;
    if (bitext.words[position + 1] == kSentenceBegin) return;
    if (bitext.words[position] == word && (!gap || (step > 1 && bitext.is_phrase(position + 1, at.begin)))) {
      visit(Occurrence{position, at.words << step | 1});
    }
  }
}

}  // namespace termwise::hiero
