#include "hiero/option.h"

namespace termwise::hiero {

LmWords lm_words(std::span<const lm::Model> models, std::string_view word) {
  LmWords ids{};
  for (size_t i = 0; i < models.size(); ++i) ids[i] = models[i].number_of(word);
  return ids;
}

Option OptionScorer::option(std::span<const Symbol> target, const Rule* rule, const Features* offered) const {
  Option option{target.data(), static_cast<uint32_t>(target.size()), 0, 0, rule, offered};
  option.estimate = option.score = dot(weights_, option.features());
  for (size_t m = 0; m < models_.size(); ++m) {
    lm::State state;
    for (const Symbol symbol : target) {
      if (symbol.is_gap()) {
        state.length = 0;
      } else if (symbol.word == kSentenceBegin) {
        state = models_[m].sentence_begin();
      } else {
        option.estimate +=
            weights_[kLanguageModel + m] * models_[m].score(state, lm_word(m, symbol)).log_probability;
      }
    }
  }
  return option;
}

}  // namespace termwise::hiero
