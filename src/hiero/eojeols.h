// Putting Korean words together again. Rules end where they end, so the word before a particle may not be the
// one that it was learnt with.
#pragma once

#include "hiero/problem.h"

namespace termwise::hiero {

// Makes each particle agree with the word before it. What cannot lean on that word is set apart, or dropped
// if it is only a particle.
void form_eojeols(const Language& korean, std::vector<OutputWord>& words);

}  // namespace termwise::hiero
