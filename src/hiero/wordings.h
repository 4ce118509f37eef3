// The wordings that satisfy one constraint, and how the models spell them.
#pragma once

#include "hiero/models.h"
#include "text/engine.h"
#include "text/tokenizer.h"

namespace termwise::hiero {

struct Wording {
  struct Form {
    std::string text;        // as it is written out
    std::string model_text;  // lower-cased, or a class
    bool may_be_forced;      // otherwise it is written only where the grammar itself has it
  };
  struct Word {
    Piece spacing;
    std::vector<Form> forms;  // the one that was given, then its inflections
  };
  std::vector<Word> words;
};

// One for each target. `source` is the first piece that the constraint covers.
std::vector<Wording> wordings_of(const Constraint& constraint, const Piece& source, const Language& language);

// Whether a language model has seen this form of the word, or of its last part: "Geräte" vouches for
// "Ladegeräte".
bool is_attested(const Wording::Word& word, const Wording::Form& form, const Models& models,
                 const Language& language);

// What language models should see for a piece in lower case. An unknown compound behaves like its last part,
// and any other unknown word like `stand_in`.
std::string language_model_word(const Piece& piece, std::string_view stand_in, const Models& models,
                                const Language& language);

}  // namespace termwise::hiero
