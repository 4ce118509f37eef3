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

class TermFinder {
 public:
  // One that finds nothing.
  TermFinder() = default;
  // The pairs must outlive it, and so must their alignment, if there is one.
  TermFinder(std::span<const SegmentPair> pairs, Glossary glossary,
             const std::shared_ptr<const LanguagePair>& languages, const mining::AlignedCorpus* aligned);

  // For each of some pairs, the glossary's terms and the protected spans that both sides hold, in the
  // source's order, and then any aligned phrases. They take many times the memory of the text.
  std::vector<TermPlaces> places(Span pairs) const;

 private:
  class BaseForms;

  std::span<const SegmentPair> pairs_;
  Glossary glossary_;
  std::shared_ptr<const LanguagePair> languages_;
  const mining::AlignedCorpus* aligned_ = nullptr;
  std::shared_ptr<const BaseForms> bases_;
};

}  // namespace termwise
