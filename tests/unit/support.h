// What several tests need.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/random.h"
#include "base/strings.h"
#include "base/vocabulary.h"
#include "termwise/error.h"

namespace termwise {

using Strings = std::vector<std::string>;

inline Text text_of(const Strings& lines) {
  Text text;
  for (const std::string& line : lines) text.add(split_words(line));
  return text;
}

// Sentences of 1 to `longest` words, the first words of the vocabulary being the commonest.
inline Text random_text(Random& random, size_t sentences, size_t words, size_t longest) {
  Text text;
  for (size_t s = 0; s < sentences; ++s) {
    Strings sentence(1 + draw_below(random, longest));
    for (std::string& word : sentence)
      word = "w" + std::to_string(draw_below(random, 1 + draw_below(random, words)));
    text.add(sentence);
  }
  return text;
}

// The message of the Error that `work` throws; empty if it throws none.
template <class Work>
std::string error_of(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace termwise
