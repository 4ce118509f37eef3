// Whether words that are spelled like a term are that term. Case, word class and the neighbouring words
// decide.
#pragma once

#include <span>

#include "termwise/glossary.h"
#include "text/language.h"
#include "text/protected_spans.h"

namespace termwise {

enum class Reading : uint8_t { kAnotherWord, kHint, kTerm };

// A place where the text has a term's words.
struct Sighting {
  std::string_view text;
  std::span<const Token> tokens;  // of the whole text
  const Morphology* morphology = nullptr;
  size_t first = 0;
  size_t end = 0;
  bool starts_sentence = false;
  // The word classes whose endings explain the form, as bits; none for the term's own form.
  unsigned inflections = 0;

  std::string_view written() const { return Span{tokens[first].begin, tokens[end - 1].end}.in(text); }
  std::vector<std::string> dictionary_forms(size_t token) const {
    return tokens[token].conjugated ? morphology->dictionary_forms(tokens[token].in(text))
                                    : std::vector<std::string>();
  }
  bool inflected_as(WordClass word_class) const {
    return (inflections >> static_cast<unsigned>(word_class) & 1) != 0;
  }
};

WordClass word_class_of(const Term& term);

// `typed_with_capitals` says that the glossary capitalises common words too.
Reading judge(const Term& term, const Sighting& sighting, const LanguagePair& languages,
              bool typed_with_capitals);

// Whether `base` is a base of the lower-case `word`, for all that the dictionary knows.
bool is_base_of(const WordForm& base, const std::string& word, const Language& language);

}  // namespace termwise
