// Choosing, among the ways that a corpus writes a phrase pair, the one that a glossary should list.
#pragma once

#include "mining/phrase_table.h"
#include "mining/tagged_corpus.h"

namespace termwise::mining {

struct Citation {
  std::string source;
  std::string target;
  size_t example;  // a short pair that holds the two
};

// The commonest spelling, where plurals, oblique cases and the capitals of headings count for little. Both
// sides come from one occurrence, so that they agree in number.
Citation cite(const TaggedCorpus& corpus, const Translation& translation, bool is_name);

}  // namespace termwise::mining
