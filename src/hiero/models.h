// The grammar and the language models that a decoder works with.
#pragma once

#include "hiero/grammar.h"
#include "hiero/option.h"

namespace termwise::hiero {

class Models {
 public:
  Models(const Path& grammar, const std::vector<Path>& language_models);

  const Grammar& grammar() const { return grammar_; }
  const std::vector<lm::Model>& language_models() const { return language_models_; }

  LmWords lm_words(std::string_view word) const { return hiero::lm_words(language_models_, word); }
  // By the grammar's number for a target word.
  const std::vector<LmWords>& target_lm_words() const { return target_lm_words_; }
  bool knows_target(std::string_view word) const { return lm_words(word) != LmWords{}; }

 private:
  Grammar grammar_;
  std::vector<lm::Model> language_models_;
  std::vector<LmWords> target_lm_words_;
};

}  // namespace termwise::hiero
