#include "hiero/models.h"

#include "base/fail.h"

namespace termwise::hiero {

Models::Models(const Path& grammar, const std::vector<Path>& language_models) : grammar_(grammar) {
  if (language_models.empty() || language_models.size() > kMostLanguageModels) {
    fail("{}: a model has from 1 to {} language models", grammar.parent_path().string(), kMostLanguageModels);
  }
  for (const Path& path : language_models) language_models_.emplace_back(path);
  const Vocabulary& words = grammar_.target_words();
  for (WordId word = 0; word < words.size(); ++word) target_lm_words_.push_back(lm_words(words[word]));
}

}  // namespace termwise::hiero
