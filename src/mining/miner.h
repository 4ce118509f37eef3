// Reading a glossary off a parallel text. Names follow section 2.3 of Wang et al., "Merging External
// Bilingual Pairs into Neural Machine Translation": each gets the most probable of its translations in a
// phrase table. Noun phrases are treated in the same way.
#pragma once

#include "mining/tagged_corpus.h"
#include "termwise/mine.h"

namespace termwise::mining {

enum class Kind : uint8_t { kEntity, kTerm };

struct MinedTerm {
  std::string source;
  std::string target;
  Kind kind = Kind::kTerm;
  size_t count = 0;     // segments in which the two are aligned
  double forward = 0;   // p(target | source)
  double backward = 0;  // p(source | target)
  double consistency =
      0;               // of the segments that hold the source, the share whose translation holds the target
  double score = 0;    // higher for what is frequent, consistent and special to the subject
  size_t example = 0;  // a pair of the corpus
};

// The highest score first, with one target for each source.
std::vector<MinedTerm> mine(const TaggedCorpus& corpus, const MiningCriteria& criteria = {},
                            const Progress& progress = no_progress);

inline std::vector<MinedTerm> mine(const AlignedCorpus& corpus, const LanguagePair& languages,
                                   const MiningCriteria& criteria = {},
                                   const Progress& progress = no_progress) {
  return mine(TaggedCorpus(corpus, languages), criteria, progress);
}

}  // namespace termwise::mining
