// A word-aligned corpus, laid out so that rules can be extracted from any place in it with a few bit tests.
#pragma once

#include <bit>

#include "align/links.h"
#include "hiero/rule.h"

namespace termwise::hiero {

// A word's links all lie inside any rule that holds it, so its factor in the lexical weight is known in
// advance.
struct SourceToken {
  uint32_t first_link = 0;  // a position in the target text
  uint16_t links = 0;       // bit i: linked to first_link + i
  uint16_t phrases = 0;     // bit i: this word and the next i are the source side of a phrase pair
  float lexical_weight = 0;

  uint32_t links_end() const { return first_link + std::bit_width(links); }
};

struct TargetToken {
  WordId word;
  float lexical_weight;
};

// Sentences stand one after another, each between <s> and </s>, which are linked to their like.
struct Bitext {
  Words words;  // of the source, followed by padding
  std::span<const SourceToken> source;
  std::span<const TargetToken> target;

  bool is_phrase(size_t begin, size_t end) const {
    return (source[begin].phrases >> (end - begin - 1) & 1) != 0;
  }
  // A non-terminal never covers a sentence marker, so that the markers keep their places.
  bool is_marker(size_t position) const { return words[position] < kFirstWord; }
};

struct BitextArrays {
  std::vector<WordId> words;
  std::vector<SourceToken> source;
  std::vector<TargetToken> target;

  Bitext view() const { return {words, source, target}; }
};

// Each pair stands in it once for each alignment, so that their rules are pooled. No rule will hold a target
// word that is `barred`. Without `markers`, none will hold a sentence marker together with a word.
BitextArrays make_bitext(const Text& source, const Text& target,
                         std::span<const Rows<align::Link>> alignments, const std::vector<bool>& barred,
                         bool markers = true);

}  // namespace termwise::hiero
