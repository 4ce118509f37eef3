// The parts of a Korean word that a term can be and that a translation is put together from: content words,
// particles, and verbs with their endings. Each is a stretch of the text, so joining them needs no spelling
// rules.
#pragma once

#include "korean/analyser.h"

namespace termwise::korean {

// By the word's best analysis.
void add_units(const Word& word, const Language& korean, std::vector<Token>& units);

}  // namespace termwise::korean
