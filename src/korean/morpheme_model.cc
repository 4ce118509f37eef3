#include "korean/morpheme_model.h"

#include <algorithm>
#include <cmath>

namespace termwise::korean {
double base_probability(std::string_view form, Prior prior) {
  // The Hangul syllables, and the letters that stand alone.
  constexpr double kAlphabet = 11172 + 51;
  // The lexicon's costs judge a spelling too. Charging in full again would cut rare words into common
  // syllables.
  constexpr double kAlphabetBesideLexicon = 100;
  return 0.5 *
         std::pow(0.5 / (prior == Prior::kUniform ? kAlphabet : kAlphabetBesideLexicon), count_chars(form));
}

void MorphemeModel::weigh(std::span<Word> sentence) const {
  // Morphemes that the model lacks are numbered past its vocabulary.
  const Vocabulary& known = bigrams_.vocabulary();
  std::vector<double> bases;
  const auto number = [&](std::string_view form) {
    if (const WordId id = known.find(form); id != kUnknownWord) return id;
    bases.push_back(base_probability(form, prior_));
    return static_cast<WordId>(known.size() + bases.size() - 1);
  };
  const auto bigram = [&](WordId context, WordId morpheme) {
    lm::State state;
    bigrams_.score(state, context < known.size() ? context : kUnknownWord);
    const bool is_known = morpheme < known.size();
    const double log_probability = bigrams_.score(state, is_known ? morpheme : kUnknownWord).log_probability;
    return std::exp(log_probability * std::numbers::ln10) * (is_known ? 1 : bases[morpheme - known.size()]);
  };
  Candidates candidates;
  for (const Word& word : sentence) candidates.add(word, prior_, number);
  const Chain chain = candidates.chain(0, sentence.size(), bigram);
  const std::vector<uint8_t> best = chain.best();
  const std::vector<double> marginals = chain.marginals();
  auto marginal = marginals.begin();
  for (size_t w = 0; w < sentence.size(); ++w) {
    std::vector<Analysis>& analyses = sentence[w].analyses;
    for (size_t a = 0; a < analyses.size(); ++a)
      analyses[a].probability = a < candidates.analyses(w) ? static_cast<float>(*marginal++) : 0;
    std::rotate(analyses.begin(), analyses.begin() + best[w], analyses.begin() + best[w] + 1);
    std::ranges::stable_sort(std::span(analyses).subspan(1), std::greater(), &Analysis::probability);
  }
}

}  // namespace termwise::korean
