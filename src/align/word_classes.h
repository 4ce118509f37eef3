// Word classes that maximise the likelihood of a class bigram model, by the exchange algorithm (Kneser and
// Ney, 1993; Och, 1999).
#pragma once

#include "base/vocabulary.h"

namespace termwise::align {

// The class of each word, below `count`. The sentence markers have class 0 to themselves.
std::vector<uint8_t> word_classes(const Text& text, size_t count);

}  // namespace termwise::align
