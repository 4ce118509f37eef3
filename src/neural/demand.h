// Something that a translation must hold, as a graph of the pieces that spell its allowed forms.
#pragma once

#include <cmath>

#include "neural/subwords.h"
#include "text/engine.h"

namespace termwise::neural {

class Demand {
 public:
  struct Edge {
    PieceId piece;
    uint32_t to;
  };
  struct Node {
    std::vector<Edge> edges;
    uint32_t depth = 0;
    bool complete = false;
  };
  // The roots of the spellings that start with a space, and of those that do not.
  static constexpr uint32_t kSpaced = 0;
  static constexpr uint32_t kJoined = 1;

  // Adds the spellings of a phrase, given those of each word. Only the first word has joined ones.
  void add(const std::vector<std::vector<Pieces>>& words, const std::vector<Pieces>& joined);

  const Node& operator[](uint32_t node) const { return nodes_[node]; }
  bool can_be_met() const { return size_ > 0; }
  // The pieces of its longest spelling.
  uint32_t size() const { return size_; }

  // The demands that must be met first, as bits.
  uint64_t after = 0;
  // So many letters, or more, may follow it without a space.
  size_t shortest_suffix = SIZE_MAX;
  // How much less likely than the model's own choices its pieces may be in all, as a logarithm. If that is
  // finite, the search may fail.
  float budget = INFINITY;
  // If not empty, it may start only while the model looks at these pieces of the source.
  Span source;

 private:
  uint32_t add_word(uint32_t root, const Pieces& pieces);

  std::vector<Node> nodes_{2};
  uint32_t size_ = 0;
};

// The spelling of a number may end in one of these, which is then no part of its place.
constexpr std::string_view kMarksAfterNumbers = ".,%)-";

// Any of the constraint's targets, in any form that the verifier accepts and the model can write.
Demand demand_for(const Constraint& constraint, const Subwords& subwords, const Language& language);

}  // namespace termwise::neural
