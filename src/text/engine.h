// What the pipeline and an engine say to each other: a sentence whose spans have prescribed translations, and
// the translation with the place of each.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "text/language.h"
#include "text/protected_spans.h"

namespace termwise {

struct Constraint {
  Span span;                          // in the sentence; at token boundaries, or before a Korean particle
  std::vector<std::string> targets;   // any one will do
  TokenKind kind = TokenKind::kWord;  // kWord for a term, or else what is protected
  bool exact = false;                 // the target must not inflect
  WordClass word_class = WordClass::kUnknown;
  WordClass inflection = WordClass::kUnknown;  // set when the source is not in its base form
  bool hint = false;                           // offered, not demanded
};

struct SourceSentence {
  std::string text;
  std::vector<Token> tokens;
  std::vector<Constraint> constraints;  // in order, without overlaps
  bool continues = false;               // a later part of an over-long sentence
};

struct Place {
  Span span;  // in the translation; empty for a hint that was not used
  bool forced = false;
};

struct TargetSentence {
  std::string text;
  std::vector<Place> places;  // one for each constraint
  double score = 0;
  std::vector<std::pair<std::string, double>> features;
};

class Engine {
 public:
  struct Search {
    int beam = 0;  // 0 is the engine's own default
    int n_best = 1;
  };

  virtual ~Engine() = default;

  // For each sentence, between one and n_best distinct translations, the best first. Safe to call from
  // several threads at once.
  virtual std::vector<std::vector<TargetSentence>> translate(const std::vector<SourceSentence>& sentences,
                                                             const Search& search) const = 0;
};

}  // namespace termwise
