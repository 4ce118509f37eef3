// The rules of the patterns that one decoder has met, scored and sorted for its weights.
#pragma once

#include "hiero/arena.h"
#include "hiero/extractor.h"
#include "hiero/input.h"
#include "hiero/models.h"

namespace termwise::hiero {

struct PatternRules {
  Pattern pattern;
  bool frequent = true;
  std::array<Options, 4> options;           // by Edges
  std::span<const Occurrence> occurrences;  // unless it is frequent
};

class RuleCache {
 public:
  RuleCache(const Models& models, const Features& weights);

  // Call this before each input. It makes what was returned so far invalid.
  void start(const Input& input);
  // Takes in the local words that the input has gained.
  void learn_local_words(const Input& input);

  const PatternRules& root() const { return root_; }
  // The pattern with one more word; null if the corpus does not have it.
  const PatternRules* extend(const PatternRules& shorter, WordId word, bool gap);
  const Grammar& grammar() const { return models_.grammar(); }
  const OptionScorer& scorer() const { return scorer_; }
  // By key. Some are null.
  const HashMap<uint64_t, const PatternRules*>& patterns() const { return patterns_; }

 private:
  const PatternRules* load(const PatternRules& shorter, WordId word, bool gap);

  const Models& models_;
  OptionScorer scorer_;
  Extractor extractor_;
  PatternRules root_;
  HashMap<uint64_t, const PatternRules*> patterns_;
  Arena arena_;
  std::vector<Occurrence> found_;
  std::vector<Option> options_;
};

}  // namespace termwise::hiero
