// What the decoder translates: a lattice, the rules that come with it, and the spans whose translation is
// prescribed.
#pragma once

#include <functional>
#include <string>

#include "hiero/rule.h"
#include "text/unicode.h"

namespace termwise::hiero {

struct Arc {
  uint32_t from;
  uint32_t to;  // greater than `from`
  WordId word;
  float score = 0;
  Span source;  // in the sentence
};

// Every path leads from node 0 to the last node, starts with <s> and ends with </s>.
struct Lattice {
  std::vector<Arc> arcs;  // by `from`
  uint32_t nodes() const { return arcs.back().to + 1; }
};

// A rule without gaps for the words between two nodes. Some path must be covered by offers from end to end.
struct Offer {
  uint32_t begin;
  uint32_t end;
  std::vector<Symbol> target;
  Features features{};
  uint32_t label = 0;
};

// A stretch of arcs without a branch, which is translated in one piece: by an offer, or by a rule that is
// admitted.
struct Bound {
  uint32_t begin;
  uint32_t end;
  bool ordered = false;  // such bounds keep their order among themselves
};

// A target word that belongs to one input. Its symbol is its index plus the size of the target vocabulary.
struct LocalWord {
  static constexpr int kNoBound = -1;
  std::string model_word;  // what language models see
  int bound = kNoBound;
};

struct Input {
  Lattice lattice;
  std::vector<Offer> offers;
  std::vector<Bound> bounds;  // in order
  std::vector<LocalWord> local_words;
  // By an application's label, where each of its source words is in the sentence. Label 0 stands for none,
  // and without even that, the parser gives no labels.
  std::vector<std::array<Span, kMostSymbols>> labelled;
  // Whether a rule may translate a bound, given which of the rule's source words, as bits, are the bound's.
  // If so, it puts local words in place of the bound's translation in `target`.
  std::function<bool(size_t bound, uint32_t words, std::span<Symbol> target)> admit;
};

}  // namespace termwise::hiero
