// A rule's target side as the decoder sees it: scored for the weights, and with its words' numbers in the
// language models.
#pragma once

#include "hiero/rule.h"
#include "lm/model.h"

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

// One word's number in each language model.
using LmWords = std::array<WordId, kMostLanguageModels>;
LmWords lm_words(std::span<const lm::Model> models, std::string_view word);

class OptionScorer {
 public:
  // `words` are those of the first symbols. Both spans must outlive it.
  OptionScorer(std::span<const lm::Model> models, std::span<const LmWords> words, const Features& weights)
      : models_(models), words_(words), weights_(weights) {}

  std::span<const lm::Model> models() const { return models_; }
  const Features& weights() const { return weights_; }

  // The later symbols are the words of one input.
  WordId first_local_word() const { return static_cast<WordId>(words_.size()); }
  size_t local_words() const { return local_words_.size(); }
  void add_local_word(std::string_view word) { local_words_.push_back(lm_words(models_, word)); }
  void clear_local_words() { local_words_.clear(); }

  WordId lm_word(size_t model, Symbol symbol) const {
    return (symbol.word < words_.size() ? words_[symbol.word]
                                        : local_words_[symbol.word - words_.size()])[model];
  }
  // One of `rule` and `offered` is null. All that they point to must outlive the result.
  Option option(std::span<const Symbol> target, const Rule* rule, const Features* offered) const;

 private:
  std::span<const lm::Model> models_;
  std::span<const LmWords> words_;
  Features weights_;
  std::vector<LmWords> local_words_;
};

}  // namespace termwise::hiero
