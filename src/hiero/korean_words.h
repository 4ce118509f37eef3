// How the grammar spells an analysis of a Korean word.
#pragma once

#include "hiero/source_words.h"

namespace termwise::hiero {

// As the paper has it: a word for each morpheme.
std::vector<SourceWord> plain_morphemes(const korean::Word& word, const korean::Analysis& analysis);

// Fewer and clearer words, so that rules reach further. Particles in a row are one word, as are endings in a
// row together with a 하, 되 or copula before them. Variants that only agree with the sound before them have
// one spelling. Marks tell the particle +이 from the verb 이- and the determiner 이.
std::vector<SourceWord> grouped_morphemes(const korean::Word& word, const korean::Analysis& analysis,
                                          const Language& korean);

}  // namespace termwise::hiero
