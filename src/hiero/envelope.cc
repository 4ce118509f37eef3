#include "hiero/envelope.h"

#include <algorithm>

namespace termwise::hiero {

std::span<const Envelope::Segment> Envelope::compute(std::span<const Hypergraph> graphs,
                                                     const Features& weights, const Features& direction) {
  segments_.clear();
  std::vector<Range> goals;
  for (const Hypergraph& graph : graphs) {
    of_node_.clear();
    for (size_t node = 0; node < graph.nodes.size(); ++node) {
      for (const Edge& edge : graph.nodes[node]) {
        add_candidates({-1, dot(direction, edge.features), dot(weights, edge.features), &graph, &edge, {}});
      }
      of_node_.push_back(keep_upper());
    }
    goals.push_back(of_node_.back());
  }
  for (const Range goal : goals)
    candidates_.insert(candidates_.end(), segments_.begin() + goal.begin, segments_.begin() + goal.end);
  const Range all = keep_upper();
  return std::span(segments_).subspan(all.begin);
}

// The semiring's product: the edge's line plus its tails' envelopes, walked through together.
void Envelope::add_candidates(Segment base) {
  const uint32_t arity = base.edge->arity;
  std::array<Range, kMostGaps> tails{};
  for (uint32_t i = 0; i < arity; ++i) tails[i] = of_node_[base.edge->tails[i]];
  while (true) {
    Segment& sum = candidates_.emplace_back(base);
    double next = 1;
    Range* changes = nullptr;
    for (uint32_t i = 0; i < arity; ++i) {
      const uint32_t at = sum.tails[i] = tails[i].begin;
      sum.slope += segments_[at].slope;
      sum.intercept += segments_[at].intercept;
      if (at + 1 < tails[i].end && segments_[at + 1].begin < next) {
        next = segments_[at + 1].begin;
        changes = &tails[i];
      }
    }
    if (changes == nullptr) return;
    ++changes->begin;
  }
}

// The semiring's sum. Few lines reach the top between -1 and 1, so it goes from each to the next that crosses
// it.
Envelope::Range Envelope::keep_upper() {
  const auto first = static_cast<uint32_t>(segments_.size());
  const Segment* top =
      &*std::ranges::max_element(candidates_, {}, [](const Segment& s) { return s.intercept - s.slope; });
  for (double x = -1; top != nullptr;) {
    const Segment& current = segments_.emplace_back(*top);
    segments_.back().begin = x;
    top = nullptr;
    double crossing = 1;
    for (const Segment& other : candidates_) {
      const double faster = other.slope - current.slope;
      const double behind = current.intercept - other.intercept;
      if (faster > 0 && behind < crossing * faster) {
        crossing = behind / faster;
        top = &other;
      }
    }
    x = std::max(x, crossing);
  }
  candidates_.clear();
  return {first, static_cast<uint32_t>(segments_.size())};
}

void Envelope::yield(const Segment& segment, std::vector<WordId>& words) const {
  for (const Symbol symbol : segment.graph->targets[segment.edge->target]) {
    if (symbol.is_gap()) {
      yield(segments_[segment.tails[symbol.gap_index()]], words);
    } else if (symbol.word != kSentenceBegin && symbol.word != kSentenceEnd) {
      words.push_back(symbol.word);
    }
  }
}

}  // namespace termwise::hiero
