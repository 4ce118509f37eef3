// Sampling an ITG derivation from a chart that auxiliary slice variables keep sparse (Blunsom and Cohn,
// 2010).
//
// Each cell has a variable: uniform below the weight of the rule that the old derivation uses there, and
// otherwise from Beta(a, 1). Only rules above their cell's variable are kept, each weighted by one over the
// Beta density. So the old derivation always survives, and most cells are never built.
//
// Here the weights are balanced and scaled up first, which does the work of a small a. Then a = 1, whose
// density is 1, mixes best for its time.
#pragma once

#include "align/itg_grammar.h"

namespace termwise::align::itg {

class Chart {
 public:
  // One step of a chain whose stationary distribution is in proportion to the product of the rules' weights.
  Derivation resample(const Derivation& old, const RuleWeights& weights, Random& random);

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Cell {
    Box box;
    bool queued = false;
    double slice;
    std::array<double, kKinds> children{};  // by kind of rule: the inside weight of what is below it
    std::array<double, kSymbols> inside{};
    uint32_t last_edge = kNone;
  };
  struct Edge {
    Kind kind;
    uint32_t first;
    uint32_t second;
    uint32_t previous;
    double weight;
  };
  // A finished cell, as a child of a binary rule.
  struct Child {
    Box box;
    uint32_t cell;
    double inside;
  };

  void balance();
  double height(const Node& node) const;
  double rule_inside(const Cell& cell, Symbol symbol, Kind kind) const;
  // `slice` is for the cell if it is new.
  uint32_t cell_at(Box box, double slice);
  void add_edge(Box box, Edge edge, double slice);
  void finish(uint32_t index, Random& random);
  void combine(uint32_t index, Kind kind, Random& random);
  void sample(uint32_t index, Symbol symbol, Derivation& nodes, Random& random) const;

  RuleWeights weights_;
  std::vector<Cell> cells_;
  HashMap<uint32_t, uint32_t> index_;
  std::vector<Edge> edges_;
  std::vector<std::vector<uint32_t>> by_size_;
  // By symbol, and by the corner at which the two children of a rule meet.
  std::array<std::vector<std::vector<Child>>, kAfterSourceWord> corners_;
};

}  // namespace termwise::align::itg
