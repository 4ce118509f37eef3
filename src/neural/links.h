// Which source words each piece of a translation comes from, by the model's attention.
#pragma once

#include <span>

#include "text/engine.h"

namespace termwise::neural {

struct SourceWord {
  Span text;  // in the sentence
  Span pieces;
};

// How much a piece belongs to each source piece, from Prefix::looks as it was written and Prefix::looks_back
// as it was read.
std::vector<float> combined_looks(std::vector<float> writing, std::span<const float> reading);

// `looks` and `written` have an item for each piece of the translation: its attention, and its place.
std::vector<WordLink> link_words(std::span<const std::vector<float>> looks, std::span<const SourceWord> words,
                                 std::span<const Span> written);

}  // namespace termwise::neural
