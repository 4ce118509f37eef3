// The rules of the patterns that one decoder has met, scored and sorted for its weights.
#pragma once

#include "hiero/arena.h"
#include "hiero/extractor.h"
#include "hiero/input.h"
#include "hiero/models.h"

namespace termwise::hiero {

struct Option {
  const Symbol* symbols;
  uint32_t length;
  float score;              // of its own features
  float estimate;           // with what the language models say of its words alone
  const Rule* rule;         // for a grammar rule
  const Features* offered;  // for any other

  std::span<const Symbol> target() const { return {symbols, length}; }
  Features features() const { return rule != nullptr ? features_of(*rule, target()) : *offered; }
};

// The best estimate first.
using Options = std::span<const Option>;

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
  Option option_for(const Offer& offer) const;

  WordId first_local_word() const { return static_cast<WordId>(target_words_.size()); }
  WordId lm_word(size_t model, Symbol symbol) const {
    return (symbol.word < target_words_.size() ? target_words_[symbol.word]
                                               : local_words_[symbol.word - target_words_.size()])[model];
  }

 private:
  const PatternRules* load(const PatternRules& shorter, WordId word, bool gap);
  void finish(Option& option) const;

  const Models& models_;
  Features weights_;
  std::span<const Models::LmWords> target_words_;
  std::vector<Models::LmWords> local_words_;
  Extractor extractor_;
  PatternRules root_;
  HashMap<uint64_t, const PatternRules*> patterns_;
  Arena arena_;
  std::vector<Occurrence> found_;
  std::vector<Option> options_;
};

}  // namespace termwise::hiero
