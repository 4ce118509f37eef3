// Chart parsing of a lattice: the hypergraph of all derivations, before any language model.
#pragma once

#include "hiero/rule_cache.h"

namespace termwise::hiero {

// Rules with one source side, applied to one span. A cell is the index of a span.
struct Application {
  Options options;
  std::array<uint32_t, kMostGaps> gaps;  // cells
  uint32_t arity;
  float lattice_score;
};

class Parser {
 public:
  explicit Parser(RuleCache& rules) : rules_(rules) {}

  // What it finds lasts until the next call, and as long as `input`.
  void parse(Input& input);

  uint32_t nodes() const { return nodes_; }
  // The last node that a span from `begin` can reach.
  uint32_t reach(uint32_t begin) const { return reach_[begin]; }
  uint32_t cell(uint32_t begin, uint32_t end) const { return first_cell_[begin] + end - begin - 1; }
  uint32_t cells() const { return first_cell_.back(); }
  std::span<const Application> applications(uint32_t cell) const { return cells_[cell]; }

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
  };

  void measure();
  void extend(const Item& item, uint32_t from);
  void apply(const Item& item);
  void add(const Item& item, Options options, Range span);
  Options admitted(const Item& item, Options options);
  Options in_order(Options options, std::span<const Range> gaps);

  RuleCache& rules_;
  Input* input_ = nullptr;
  uint32_t nodes_ = 0;
  std::vector<uint32_t> first_arc_;
  std::vector<uint32_t> reach_;
  std::vector<uint32_t> first_cell_;
  std::vector<int> bound_from_;           // the bound of the arc that leaves each node
  std::vector<char> inside_bound_;        // no span starts or ends at these nodes
  std::vector<uint32_t> ordered_before_;  // the number of ordered bounds before each node
  std::vector<std::vector<Application>> cells_;
  Arena arena_;
  std::vector<Option> kept_;
  std::vector<Symbol> target_;
};

}  // namespace termwise::hiero
