// Korean particles: taking them off a word, and making them agree with the word before.
#pragma once

#include <string_view>

#include "text/language.h"

namespace termwise {

bool is_particle(std::string_view word, const Language& language);

// The size in bytes of the longest particle that ends `word` and agrees with what is before it, or 0.
size_t trailing_particle(std::string_view word, const Language& language);

// The form of `particle` that follows `word`: 를 after 여과기, 을 after 배관.
std::string_view agreeing_particle(std::string_view word, std::string_view particle,
                                   const Language& language);

}  // namespace termwise
