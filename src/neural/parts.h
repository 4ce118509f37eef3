// Cutting a sentence into the parts that a model can take: not too long, without markup at their ends, and
// with all that the model cannot read marked to be copied.
#pragma once

#include "neural/annotation.h"
#include "text/engine.h"

namespace termwise::neural {

// What knows a model's side of the languages.
struct Reader {
  const Subwords& subwords;
  Annotator annotator;
  const LanguagePair& languages;
  const Pieces& prompt;
  size_t longest;  // in pieces

  // Whether the model can read the text and write it again.
  bool can_copy(std::string_view text) const;
};

struct Slot {
  Constraint constraint;        // its span is in the sentence
  std::optional<size_t> index;  // among the sentence's constraints; none for characters that the model lacks
  bool unreadable = false;      // so its source is never shown to the model
};

struct Part {
  Span span;  // in the sentence
  std::vector<Slot> slots;
  size_t words = 0;  // that are to be translated; without any, the part is copied
  // A model has seen few sentences in capitals, so it reads them in lower case. The pipeline puts them back.
  bool lowered = false;
};

// In order. Only white space lies between them.
std::vector<Part> cut_into_parts(const SourceSentence& sentence, const Reader& reader);

// With the plain punctuation of a keyboard for marks that the model lacks.
std::string readable(std::string_view text, const Subwords& subwords);

}  // namespace termwise::neural
