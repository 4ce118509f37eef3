// Where the pairs of a corpus hold something that could be shown to a model as a term.
#pragma once

#include "mining/aligned_corpus.h"
#include "pipeline/segment.h"

namespace termwise {

struct TermPlace {
  enum class Kind : uint8_t { kEntry, kPhrase, kProtected };

  Kind kind;
  Span source;
  Span target;
  std::string base;  // the target as a glossary would list it
};
using TermPlaces = std::vector<TermPlace>;

// For each pair, the glossary's terms and the protected spans that both sides hold, in the source's order.
std::vector<TermPlaces> find_entries(std::span<const SegmentPair> pairs, const Glossary& glossary,
                                     const std::shared_ptr<const LanguagePair>& languages);

// Adds each pair's aligned phrases.
void add_phrases(const mining::AlignedCorpus& corpus, const Language& target,
                 std::vector<TermPlaces>& places);

}  // namespace termwise
