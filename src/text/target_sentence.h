// Making and editing a translation, with its places.
#pragma once

#include "text/engine.h"

namespace termwise {

// Replaces a span that is not partly inside a place. Places that hold it grow with it, and later ones move.
void replace(TargetSentence& target, Span span, std::string_view text);

// Whether the span overlaps a place.
bool is_placed(const TargetSentence& target, Span span);

// The translation of a sentence that has no word to translate.
TargetSentence copy_sentence(const SourceSentence& source);

// Adds up the values of lists that name the same features in the same order, or none.
void add_features(NamedValues& sum, const NamedValues& more);

}  // namespace termwise
