// The analyses of words as a bigram model sees them: numbered morphemes, and a prior weight.
#pragma once

#include <functional>

#include "korean/analyser.h"
#include "korean/chain.h"

namespace termwise::korean {

enum class Prior : uint8_t {
  kUniform,  // the paper's model: the analyser's list is unweighted
  kLexicon,  // times the analysis's probability by the lexicon's costs
};

class Candidates {
 public:
  // The analyses at the end of the list, which the lexicon finds hardly possible in their sentence, are left
  // out.
  void add(const Word& word, Prior prior, const std::function<WordId(std::string_view)>& number);

  size_t words() const { return first_analysis_.size() - 1; }
  size_t analyses(size_t word) const { return first_analysis_[word + 1] - first_analysis_[word]; }
  Words morphemes(size_t word, size_t analysis) const { return morphemes_[first_analysis_[word] + analysis]; }

  // A step for each word of a sentence, and one for its end. bigram(context, morpheme) is a probability.
  template <class Bigram>
  Chain chain(size_t begin, size_t end, const Bigram& bigram) const {
    Chain chain;
    std::vector<WordId> contexts{kSentenceBegin};
    std::vector<double> insides;
    for (size_t word = begin; word < end; ++word) {
      insides.clear();
      for (size_t a = first_analysis_[word]; a < first_analysis_[word + 1]; ++a) {
        const Words ids = morphemes_[a];
        double& inside = insides.emplace_back(priors_[a]);
        for (size_t i = 1; i < ids.size(); ++i) inside *= bigram(ids[i - 1], ids[i]);
      }
      chain.add(insides.size(), [&](size_t previous, size_t a) {
        return bigram(contexts[previous], morphemes(word, a)[0]) * insides[a];
      });
      contexts.clear();
      for (size_t a = 0; a < insides.size(); ++a) contexts.push_back(morphemes(word, a).back());
    }
    chain.add(1, [&](size_t previous, size_t /*end*/) { return bigram(contexts[previous], kSentenceEnd); });
    return chain;
  }

 private:
  Rows<WordId> morphemes_;  // of each analysis
  std::vector<float> priors_;
  std::vector<size_t> first_analysis_{0};
};

}  // namespace termwise::korean
