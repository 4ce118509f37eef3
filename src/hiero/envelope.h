// The best derivations of a hypergraph all along a line in weight space (Kumar et al., 2009).
#pragma once

#include "hiero/hypergraph.h"

namespace termwise::hiero {

// The upper envelope of the derivations' scores at weights + x * direction, for x from -1 to 1.
class Envelope {
 public:
  struct Segment {
    double begin;  // the x from which it is the best
    double slope;
    double intercept;
    const Hypergraph* graph;
    const Edge* edge;
    std::array<uint32_t, kMostGaps> tails;  // segments
  };

  // Of the union of `graphs`, from left to right. The result lasts until the next call.
  std::span<const Segment> compute(std::span<const Hypergraph> graphs, const Features& weights,
                                   const Features& direction);

  // Appends a segment's words, without the sentence markers.
  void yield(const Segment& segment, std::vector<WordId>& words) const;

 private:
  struct Range {
    uint32_t begin;
    uint32_t end;
  };

  void add_candidates(Segment base);
  Range keep_upper();

  std::vector<Segment> segments_;
  std::vector<Segment> candidates_;
  std::vector<Range> of_node_;
};

}  // namespace termwise::hiero
