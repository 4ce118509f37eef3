// How far a corpus already follows a glossary, by the rules that translating and scoring use.
#pragma once

#include "mining/aligned_corpus.h"
#include "termwise/glossary.h"

namespace termwise::mining {

struct Adherence {
  size_t matched = 0;   // segments in which the term binds
  size_t followed = 0;  // those whose translation holds its target, in any allowed form
};

// For each term by itself, whatever other terms overlap it.
std::vector<Adherence> measure_adherence(const AlignedCorpus& corpus, const LanguagePair& languages,
                                         std::vector<Term> terms, const Progress& progress);

}  // namespace termwise::mining
