// Taggers that learn from how a corpus uses capitals, and from the function words around a phrase.
#pragma once

#include "mining/tagger.h"

namespace termwise::mining {

// Whether most of its words are in a script that has case.
bool writes_capitals(const Side& side);

// For a language that capitalises names, as English does. It uses the language's spelling dictionary, if any.
std::unique_ptr<Tagger> make_capital_names_tagger(const Side& side, const Lemmas& lemmas,
                                                  const Language& language);
// For one that capitalises every noun, as German does. It finds no names.
std::unique_ptr<Tagger> make_capital_nouns_tagger(const Side& side, const Language& language);

}  // namespace termwise::mining
