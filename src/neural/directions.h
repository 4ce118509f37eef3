// Which of a model's pairs of languages the user means.
#pragma once

#include "neural/subwords.h"
#include "text/language.h"

namespace termwise::neural {

// How well a direction's target fits `wanted`, as in Language::likeness(); 0 if either is no language.
int target_likeness(const Direction& direction, const std::optional<Language>& wanted);

// The result has valid language codes. `from` and `to` may be empty; `name` is for messages.
Direction choose_direction(const Subwords& subwords, const std::string& name, const std::string& from,
                           const std::string& to);

}  // namespace termwise::neural
