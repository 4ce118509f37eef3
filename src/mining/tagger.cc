#include "mining/tagger.h"

#include "mining/capitals_tagger.h"
#include "mining/lexicon_taggers.h"

namespace termwise::mining {

std::unique_ptr<Tagger> make_tagger(const Side& side, const Lemmas& lemmas, const Language& language) {
  if (language.code() == "zh") return make_chinese_tagger(side);
  if (language.code() == "ko") return make_korean_tagger(side);
  if (language.has("capital-nouns")) return make_capital_nouns_tagger(side, language);
  return writes_capitals(side) ? make_capital_names_tagger(side, lemmas, language)
                               : std::make_unique<Tagger>();
}

}  // namespace termwise::mining
