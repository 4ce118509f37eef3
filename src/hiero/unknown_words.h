// Other readings of a source word that the grammar lacks, as paths for the lattice.
#pragma once

#include "hiero/grammar.h"
#include "text/language.h"

namespace termwise::hiero {

// Known words that may stand for the lower-case `word`: another form of it, or the parts of a compound.
std::vector<std::vector<WordId>> readings_of(const std::string& word, const Grammar& grammar,
                                             const Language& language);

}  // namespace termwise::hiero
