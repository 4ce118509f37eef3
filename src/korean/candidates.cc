#include "korean/candidates.h"

#include <cmath>

namespace termwise::korean {
namespace {

constexpr float kLeastPrior = 1e-3F;
// Nearly any syllable is also a noun or a suffix. With nothing to weigh them, such analyses must not be
// listed.
constexpr float kLeastUnweighted = 1e-2F;
// The bigram model favours few and short morphemes. The lexicon needs this much weight to hold against it.
constexpr float kPriorPower = 2;

}  // namespace

void Candidates::add(const Word& word, Prior prior, const std::function<WordId(std::string_view)>& number) {
  std::vector<WordId> ids;
  for (const auto& [morphemes, probability] : word.analyses) {
    if (probability < (prior == Prior::kLexicon ? kLeastPrior : kLeastUnweighted)) break;
    ids.clear();
    for (const Morpheme& morpheme : morphemes) ids.push_back(number(morpheme.form));
    morphemes_.add(ids);
    priors_.push_back(prior == Prior::kLexicon ? std::pow(probability, kPriorPower) : 1);
  }
  first_analysis_.push_back(priors_.size());
}

}  // namespace termwise::korean
