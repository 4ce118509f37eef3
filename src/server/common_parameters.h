// Parameters that several routes take.
#pragma once

#include "server/parameters.h"

namespace termwise::server {

// tag_handling, split_sentences, outline_detection and the lists of tags.
TextOptions take_text_options(Parameters& parameters);

// A list of objects with a source, a target and perhaps more.
std::vector<Term> take_terms(Parameters& parameters, const std::string& name);
// Throws unless it can be stored and matched. `place` starts the message.
void check_term(const Term& term, const std::string& place);

}  // namespace termwise::server
