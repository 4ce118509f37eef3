// Chart parsing of a lattice with a model's grammar.
#pragma once

#include "hiero/chart.h"
#include "hiero/rule_cache.h"

namespace termwise::hiero {

class Parser {
 public:
  explicit Parser(RuleCache& rules) : rules_(rules) {}

  // What it finds lasts until the next call, and as long as `input`.
  const Chart& parse(Input& input);

 private:
  struct Range {
    uint32_t begin;
    uint32_t end;
  };
  // A pattern matched against the lattice.
  struct Item {
    const PatternRules* rules;
    Range span;
    std::array<Range, kMostGaps> gaps;
    std::array<int, kMostSymbols> bounds;  // of each word
    float lattice_score;
    std::array<uint32_t, kMostSymbols> arcs;
  };

  void measure();
  void extend(const Item& item, uint32_t from);
  void apply(const Item& item);
  uint32_t label_of(const Item& item);
  void add(const Item& item, uint32_t label, Options options, Range span);
  Options admitted(const Item& item, Options options);
  Options in_order(Options options, std::span<const Range> gaps);

  RuleCache& rules_;
  Input* input_ = nullptr;
  uint32_t nodes_ = 0;
  std::vector<uint32_t> first_arc_;
  std::vector<int> bound_from_;           // the bound of the arc that leaves each node
  std::vector<char> inside_bound_;        // no span starts or ends at these nodes
  std::vector<uint32_t> ordered_before_;  // the number of ordered bounds before each node
  Chart chart_;
  Arena arena_;
  std::vector<Option> kept_;
  std::vector<Symbol> target_;
};

}  // namespace termwise::hiero
