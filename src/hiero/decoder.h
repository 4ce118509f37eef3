// Translating an input with a model's grammar: parsing, then cube pruning.
#pragma once

#include "hiero/cube_pruner.h"
#include "hiero/parser.h"

namespace termwise::hiero {

// For one thread at a time.
class Decoder {
 public:
  Decoder(const Models& models, const Features& weights) : rules_(models, weights) {}

  // See CubePruner::search.
  Hypergraph decode(Input& input, Beam beam, size_t more_edges) {
    return pruner_.search(parser_.parse(input), beam, more_edges);
  }

 private:
  RuleCache rules_;
  Parser parser_{rules_};
  CubePruner pruner_{rules_.scorer()};
};

}  // namespace termwise::hiero
