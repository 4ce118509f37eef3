// Chart parsing of a word lattice with grammars in cdec's format, by cdec's rules: any word may pass through,
// and a rule covers a limited number of words on the shortest path.
#pragma once

#include <deque>

#include "cdec/plf.h"
#include "cdec/text_grammar.h"
#include "hiero/chart.h"
#include "hiero/hypergraph.h"

namespace termwise::cdec {

// A rule's weighted features are summed in this one, whose weight is 1.
constexpr hiero::Feature kRuleScore = hiero::kRelativeFrequency;

class TextParser {
 public:
  // The lattice has its markers. Unless they are `explicit_markers`, no rule holds them. All must outlive it.
  TextParser(const WordLattice& lattice, bool explicit_markers, const Weights& weights,
             hiero::OptionScorer& scorer, uint32_t longest_span);

  void add(const TextGrammar& grammar);

  const hiero::Chart& chart() const { return chart_; }
  const std::string& word(WordId id) const { return words_[id]; }
  // All but the glue and the language models' probabilities.
  NamedFeatures features(hiero::Origin origin) const;

 private:
  struct LocalRule {
    const TextGrammar* grammar;  // null for a word that passes through, and for a marker
    uint32_t number;
    std::vector<hiero::Symbol> target;
    hiero::Features score{};
  };
  struct Rules {
    std::vector<hiero::Option> options;
    std::vector<const LocalRule*> rules;
  };
  struct Item {
    TextGrammar::Node node;
    uint32_t begin;
    uint32_t end;
    std::vector<std::pair<uint32_t, uint32_t>> gaps;
    std::vector<const WordArc*> arcs;
  };
  struct Use {
    const Rules* rules;
    std::vector<const WordArc*> arcs;
  };

  void measure(uint32_t longest_span);
  hiero::Symbol local_word(std::string_view word);
  NamedFeatures word_features(const LocalRule& rule) const;
  const Rules& sorted(std::vector<LocalRule> rules);
  const Rules& rules_at(const TextGrammar& grammar, const Item& item);
  void extend(const TextGrammar& grammar, Item& item);
  void apply(const Rules& rules, const Item& item);

  const WordLattice& lattice_;
  bool explicit_markers_;
  const Weights& weights_;
  hiero::OptionScorer& scorer_;
  hiero::Chart chart_;
  std::vector<std::vector<bool>> may_span_;  // [begin][end - begin]
  Vocabulary words_;
  std::deque<LocalRule> local_rules_;
  std::deque<Rules> lists_;
  HashMap<uint64_t, const Rules*> found_;  // by trie node, and which gaps hold a marker
  std::vector<Use> uses_{1};               // by label
};

}  // namespace termwise::cdec
