#include "text/target_forms.h"

namespace termwise {

std::vector<WordForm> target_forms(std::string_view word, bool alone, const Constraint& term,
                                   const Language& language) {
  if (term.exact) return {};
  const bool capital = is_upper(first_char(word));
  const bool case_shows_class = language.has("capital-nouns");
  const auto fits = [&](WordClass word_class) {
    // In a name, adjectives have capitals too: "Europäische Union".
    if (case_shows_class) return word_class == WordClass::kNoun ? capital : !capital || !alone;
    if (!alone) return true;
    // Without this, Spanish "puerta" would pass as the feminine of "puerto".
    return term.word_class == WordClass::kUnknown ? word_class != WordClass::kAdjective
                                                  : word_class == term.word_class;
  };
  const std::string lower = to_lower(word, language.code());
  std::vector<WordForm> forms = language.inflections(lower);
  std::erase_if(forms, [&](const WordForm& form) { return !fits(form.word_class) || form.text == lower; });
  for (WordForm& form : forms) {
    if (form.text.starts_with(lower)) {
      form.text.replace(0, lower.size(), word);
    } else if (capital) {
      form.text = capitalize(form.text, language.code());
    }
  }
  return forms;
}

}  // namespace termwise
