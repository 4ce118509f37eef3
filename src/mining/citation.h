// Choosing, among the ways that a corpus writes a phrase, the one that a glossary should list.
#pragma once

#include "mining/tagged_corpus.h"

namespace termwise::mining {

// The commonest spelling, where plurals, oblique cases and the capital that opens a sentence count for
// little. `places` are occurrences of one phrase, and there is at least one.
std::string_view citation_form(const TaggedSide& side, std::span<const Place> places, bool is_name);

}  // namespace termwise::mining
