// An aligned corpus with the base forms and the names of both languages.
#pragma once

#include "mining/tagger.h"

namespace termwise::mining {

struct TaggedSide {
  TaggedSide(const Side& tokens, const Language& its_language);
  TaggedSide(const TaggedSide&) = delete;
  TaggedSide& operator=(const TaggedSide&) = delete;

  const Side& side;
  const Language& language;
  Lemmas lemmas;
  std::unique_ptr<Tagger> tagger;
  Rows<Range> names;  // of each pair
};

struct TaggedCorpus {
  // Both must outlive it. A lexicon lists many common words as names, so where the other language marks its
  // names with capitals, a name counts only if it is linked to one of those.
  TaggedCorpus(const AlignedCorpus& corpus, const LanguagePair& its_languages);

  const AlignedCorpus& aligned;
  const LanguagePair& languages;
  TaggedSide source;
  TaggedSide target;
};

struct Name {
  std::string text;
  size_t count;
  size_t example;  // the first pair that holds it
};

// The names of the source, the commonest first.
std::vector<Name> list_names(const TaggedCorpus& corpus);

}  // namespace termwise::mining
