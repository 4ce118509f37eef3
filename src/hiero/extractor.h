// Extracting and scoring the rules of a pattern from its occurrences (Chiang, 2007; Lopez, 2008).
#pragma once

#include "hiero/pattern.h"

namespace termwise::hiero {

class Extractor {
 public:
  // A pattern's statistics come from this many occurrences at most, evenly spaced.
  static constexpr size_t kSamples = 300;
  // The best targets of each source side are kept, by the untuned weights.
  static constexpr size_t kMostTargets = 20;

  explicit Extractor(const Bitext& bitext) : bitext_(bitext) {}

  // The result lasts until the next call.
  RuleSet extract(const Pattern& pattern, std::span<const Occurrence> occurrences);

 private:
  struct Range {
    uint32_t begin;
    uint32_t end;
  };
  struct Instance {
    uint64_t hash;
    float score;
    Rule rule;
  };

  bool widen(Occurrence at, Edges edges, Range& whole) const;
  Range image(Range source) const;
  void add_instance(Occurrence at, Range whole);
  void add_word_links(Occurrence at);
  uint8_t keep_best();

  Bitext bitext_;
  std::vector<Instance> instances_;
  std::vector<Symbol> instance_symbols_;
  std::vector<Rule> rules_;
  std::vector<Symbol> symbols_;
};

}  // namespace termwise::hiero
