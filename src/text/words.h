// Lines as `align`, `lm` and `segment` divide them into words.
#pragma once

#include "text/language.h"

namespace termwise {

// A tag may hold spaces, and a word must not.
std::string without_spaces(std::string_view token);

// Raw text in `language` is tokenised; without one, the line is divided at white space.
std::vector<std::string> words_of(std::string_view line, const Language* language);

// Text that spells one of a vocabulary's own markers is an ordinary word, under another spelling.
inline std::string_view as_ordinary_word(std::string_view word) {
  if (!word.starts_with('<')) return word;
  return word == "<s>" ? "&lt;s&gt;" : word == "</s>" ? "&lt;/s&gt;" : word == "<unk>" ? "&lt;unk&gt;" : word;
}

}  // namespace termwise
