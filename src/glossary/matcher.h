// Finding a glossary's terms in a text.
#pragma once

#include <memory>

#include "glossary/reading.h"
#include "text/engine.h"

namespace termwise {

struct Match {
  Constraint constraint;
  std::vector<const Term*> terms;  // one for each of the constraint's targets, then those of a lower status
};

struct Matches {
  std::vector<Match> found;      // terms and hints, in order and without overlaps
  std::vector<Match> overruled;  // those that lost an overlap
};

class Matcher {
 public:
  enum class Binding : uint8_t { kByContext, kAlways };

  Matcher(std::vector<Term> terms, std::shared_ptr<const LanguagePair> languages, Binding binding);

  const std::vector<Term>& terms() const { return terms_; }
  const LanguagePair& languages() const { return *languages_; }

  // Every match in NFC text, by start and then longest first. They may overlap. `morphology` is the one that
  // made the tokens, if any did.
  std::vector<Match> find_all(std::string_view text, std::span<const Token> tokens,
                              const std::vector<bool>& sentence_starts, const Morphology* morphology) const;

 private:
  struct Key {
    std::string text;  // folded, with single spaces
    uint32_t term;
  };
  class Search;

  void sort_keys();

  std::vector<Term> terms_;
  std::shared_ptr<const LanguagePair> languages_;
  Binding binding_;
  std::vector<Key> keys_;  // sorted
  bool typed_with_capitals_ = false;
};

// Settles overlaps. An earlier list wins over a later one and a term over a hint; then the leftmost wins,
// then the longest.
Matches resolve(const std::vector<std::vector<Match>>& lists, size_t text_size);

}  // namespace termwise
