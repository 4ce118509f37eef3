// A packed set of derivations, and the best of them (Huang and Chiang, 2005).
#pragma once

#include <optional>

#include "base/hash.h"
#include "hiero/rule.h"

namespace termwise::hiero {

// The label of an application in the chart, and the rank of one of its options.
struct Origin {
  uint32_t label = 0;
  uint32_t rank = 0;
};

struct Edge {
  std::array<uint32_t, kMostGaps> tails{};  // nodes, in the order of the source
  uint32_t arity = 0;
  uint32_t target = 0;  // a row of the graph's targets
  Features features{};
  Origin origin;
};

// Tails come before their heads, and the last node is the goal.
struct Hypergraph {
  Rows<Edge> nodes;  // each node's incoming edges
  Rows<Symbol> targets;

  uint32_t goal() const { return static_cast<uint32_t>(nodes.size() - 1); }
};

// A word of a derivation that a labelled edge wrote, with its Symbol::links.
struct LinkedWord {
  size_t word;
  uint32_t label;
  uint32_t links;
};

struct Derivation {
  std::vector<WordId> words;  // with the sentence markers
  Features features{};
  float score = 0;
  std::vector<Origin> origins;  // of the edges that have a label
  std::vector<LinkedWord> linked;
};

// Finds derivations with different words lazily, from the best down.
class KBest {
 public:
  KBest(const Hypergraph& graph, const Features& weights)
      : graph_(graph), weights_(weights), states_(graph.nodes.size()) {}

  // Rank 0 is the Viterbi derivation.
  std::optional<Derivation> get(size_t rank);

 private:
  struct Candidate {
    float score;
    const Edge* edge;
    std::array<uint32_t, kMostGaps> ranks;
    bool operator<(const Candidate& other) const {
      return std::tie(score, other.edge, other.ranks) < std::tie(other.score, edge, ranks);
    }
  };
  struct State {
    bool started = false;
    std::vector<Candidate> heap;
    std::optional<Candidate> popped;  // its successors are not in the heap yet
    std::vector<Derivation> best;
    HashSet<uint64_t> yields;
  };

  bool reach(uint32_t node, size_t rank);
  void push(State& state, const Edge& edge, std::array<uint32_t, kMostGaps> ranks);
  Derivation build(const Candidate& candidate) const;

  const Hypergraph& graph_;
  const Features& weights_;
  std::vector<State> states_;
};

}  // namespace termwise::hiero
