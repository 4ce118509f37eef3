// A grammar of rules such as "[X] ||| [X,1] ein [X,2] ||| [X,1] a [X,2] ||| Name=value ... ||| 1-1".
#pragma once

#include "cdec/named_features.h"
#include "hiero/rule.h"

namespace termwise::cdec {

// Its rules are found by walking a trie of their source sides.
class TextGrammar {
 public:
  using Node = uint32_t;
  static constexpr Node kRoot = 0;

  // Takes rules for [X] with at most two non-terminals, from a plain or compressed file.
  TextGrammar(const Path& path, const Weights& weights);

  bool empty() const { return scores_.empty(); }
  // kRoot if no source side goes on so.
  Node after_word(Node node, std::string_view word) const;
  Node after_gap(Node node) const { return after(node, hiero::Symbol::kFirstGap); }
  std::span<const uint32_t> rules_at(Node node) const { return rules_[node]; }

  std::span<const hiero::Symbol> target(uint32_t rule) const { return targets_[rule]; }
  const std::string& word(hiero::Symbol symbol) const { return words_[symbol.word]; }
  double score(uint32_t rule) const { return scores_[rule]; }
  NamedFeatures features(uint32_t rule) const;

 private:
  Node after(Node node, WordId symbol) const;
  void add(std::span<const std::string_view> fields, const LineReader& file, const Weights& weights);

  Vocabulary words_;  // and the names of features
  HashMap<std::pair<Node, WordId>, Node> trie_;
  std::vector<std::vector<uint32_t>> rules_{1};  // by node
  Rows<hiero::Symbol> targets_;
  Rows<std::pair<WordId, float>> features_;
  std::vector<double> scores_;
};

}  // namespace termwise::cdec
