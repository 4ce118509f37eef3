// The forms in which a word of a term's target may be written.
#pragma once

#include "text/engine.h"

namespace termwise {

// A shorter term, or a shorter rest, makes a compound only by chance.
constexpr size_t kShortestCompoundPart = 3;

// The inflections of `word`, in its own case. `alone` says that it is the whole target.
std::vector<WordForm> target_forms(std::string_view word, bool alone, const Constraint& term,
                                   const Language& language);

}  // namespace termwise
