// A word-based inversion transduction grammar (Wu, 1997), in a normal form that derives each alignment once.
//
// Chains of one orientation branch to the left, and an unlinked word belongs to the next linked word of its
// side. Each side ends with a marker, and the two markers are linked.
#pragma once

#include "align/sampler.h"

namespace termwise::align::itg {

enum Symbol : uint8_t {
  kLeftOfStraight,  // and the root
  kRightOfStraight,
  kLeftOfInverted,
  kRightOfInverted,
  kAfterSourceWord,
  kAfterTargetWord,
  kSymbols,
};

enum Kind : uint8_t {
  kStraight,    // [LeftOfStraight RightOfStraight]
  kInverted,    // <LeftOfInverted RightOfInverted>
  kSourceWord,  // [f/- AfterSourceWord]
  kTargetWord,  // [-/e AfterTargetWord]
  kLink,        // f/e
  kKinds,
};

constexpr bool may_rewrite(Symbol symbol, Kind kind) {
  if (symbol >= kAfterSourceWord) return kind >= (symbol == kAfterSourceWord ? kSourceWord : kTargetWord);
  return symbol == kRightOfStraight ? kind != kStraight : symbol != kRightOfInverted || kind != kInverted;
}

// The symbol of a rule's first child. That of a second child is the next one.
constexpr Symbol first_child(Kind kind) {
  return std::array{kLeftOfStraight, kLeftOfInverted, kAfterSourceWord, kAfterTargetWord}[kind];
}

// A rule in its place. The words that it writes are the first of its box.
struct Node {
  Box box;
  Symbol symbol;
  Kind kind;
};
using Derivation = std::vector<Node>;

// The derivation of one-to-one links, less those that no such grammar can order. The sizes leave out the
// markers.
Derivation derive(std::span<const Link> links, size_t source_size, size_t target_size);

// The probabilities of the rules of one pair.
struct RuleWeights {
  std::array<std::array<double, kKinds>, kSymbols> kinds{};
  // With the markers, which never stand alone.
  std::vector<double> source_words;
  std::vector<double> target_words;
  std::vector<double> links;  // [source][target]

  double words(Box box, Kind kind) const {
    if (kind == kLink) return links[box.source_begin * target_words.size() + box.target_begin];
    return kind == kSourceWord   ? source_words[box.source_begin]
           : kind == kTargetWord ? target_words[box.target_begin]
                                 : 1;
  }
  double of(const Node& node) const { return kinds[node.symbol][node.kind] * words(node.box, node.kind); }
};

}  // namespace termwise::align::itg
