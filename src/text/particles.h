// Korean particles: finding one at the end of a word, and making them agree with the word before.
#pragma once

#include <string_view>

#include "text/language.h"

namespace termwise {

bool is_particle(std::string_view word, const Language& language);

// The size in bytes of the longest particle or predicate that ends `word` and agrees with what is before it,
// or 0.
size_t trailing_particle(std::string_view word, const Language& language);

struct Agreement {
  size_t size = 0;  // of what is replaced
  std::string_view particle;
};

// If `rest` starts with a particle, the form of it that follows `word`: 를 after 여과기, 을 after 배관. Both
// forms together, as in "을(를)", count as one particle.
Agreement agreeing_particle(std::string_view word, std::string_view rest, const Language& language);

}  // namespace termwise
