// What the pipeline and an engine say to each other: a sentence whose spans have prescribed translations, and
// the translation with the place of each.
#pragma once

#include <stop_token>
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
  bool hint = false;                           // not demanded
  bool offered = false;                        // a hint that the model is shown like a term
  // Also right where the context calls for them, as 16 for the 4 of "4 pm", but never to be written blindly.
  std::vector<std::string> variants;

  std::vector<std::string> accepted() const {
    std::vector<std::string> all = targets;
    all.append_range(variants);
    return all;
  }
};

struct SourceSentence {
  std::string text;
  std::vector<Token> tokens;
  std::vector<Constraint> constraints;  // in order, without overlaps
  bool continues = false;               // a later part of an over-long sentence
  bool wants_links = false;
};

// Words of a translation, and words of the source that they come from.
struct WordLink {
  Span source;
  Span target;
  float weight = 1;
};

struct Place {
  Span span;  // in the translation; empty for a hint that was not used
  bool forced = false;
};

using NamedValues = std::vector<std::pair<std::string, double>>;

struct TargetSentence {
  std::string text;
  std::vector<Place> places;  // one for each constraint
  double score = 0;
  NamedValues features;
  std::vector<WordLink> links;  // if they were asked for
};

class Engine {
 public:
  struct Search {
    int beam = 0;  // 0 is the engine's own default
    int n_best = 1;
    double length_penalty = 1;  // for the neural engine
    std::stop_token stop;
  };

  virtual ~Engine() = default;

  // Whether its model was trained to follow terms that it is shown.
  virtual bool reads_terms() const { return false; }

  // For each sentence, between one and n_best distinct translations, the best first. Safe to call from
  // several threads at once, which then share thread_count() cores fairly.
  virtual std::vector<std::vector<TargetSentence>> translate(const std::vector<SourceSentence>& sentences,
                                                             const Search& search) const = 0;
};

}  // namespace termwise
