#include "hiero/hypergraph.h"

#include <algorithm>

namespace termwise::hiero {

std::optional<Derivation> KBest::get(size_t rank) {
  if (!reach(graph_.goal(), rank)) return std::nullopt;
  return states_.back().best[rank];
}

bool KBest::reach(uint32_t node, size_t rank) {
  State& state = states_[node];
  if (!state.started) {
    state.started = true;
    for (const Edge& edge : graph_.nodes[node]) push(state, edge, {});
  }
  while (state.best.size() <= rank) {
    if (state.popped) {
      // Each pair of ranks has one predecessor, so none is pushed twice.
      const auto [score, edge, ranks] = *state.popped;
      if (edge->arity > 0 && ranks[1] == 0) push(state, *edge, {ranks[0] + 1, 0});
      if (edge->arity > 1) push(state, *edge, {ranks[0], ranks[1] + 1});
      state.popped.reset();
    }
    if (state.heap.empty()) return false;
    std::pop_heap(state.heap.begin(), state.heap.end());
    state.popped = state.heap.back();
    Derivation derivation = build(state.heap.back());
    state.heap.pop_back();
    uint64_t yield = 0;
    for (const WordId word : derivation.words) yield = extend_hash(yield, word);
    if (state.yields.insert(yield).second) state.best.push_back(std::move(derivation));
  }
  return true;
}

void KBest::push(State& state, const Edge& edge, std::array<uint32_t, kMostGaps> ranks) {
  float score = dot(weights_, edge.features);
  for (uint32_t i = 0; i < edge.arity; ++i) {
    if (!reach(edge.tails[i], ranks[i])) return;
    score += states_[edge.tails[i]].best[ranks[i]].score;
  }
  state.heap.push_back({score, &edge, ranks});
  std::push_heap(state.heap.begin(), state.heap.end());
}

Derivation KBest::build(const Candidate& candidate) const {
  Derivation result{{}, candidate.edge->features, candidate.score};
  if (candidate.edge->origin.label != 0) result.origins.push_back(candidate.edge->origin);
  for (const Symbol symbol : graph_.targets[candidate.edge->target]) {
    if (!symbol.is_gap()) {
      if (candidate.edge->origin.label != 0)
        result.linked.push_back({result.words.size(), candidate.edge->origin.label, symbol.links});
      result.words.push_back(symbol.word);
      continue;
    }
    const Derivation& part =
        states_[candidate.edge->tails[symbol.gap_index()]].best[candidate.ranks[symbol.gap_index()]];
    for (const LinkedWord& inner : part.linked)
      result.linked.push_back({result.words.size() + inner.word, inner.label, inner.links});
    result.words.append_range(part.words);
    result.origins.append_range(part.origins);
    std::ranges::transform(result.features, part.features, result.features.begin(), std::plus());
  }
  return result;
}

}  // namespace termwise::hiero
