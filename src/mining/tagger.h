// What mining needs to know about one language of a corpus: where its names are, and which phrases are noun
// phrases.
#pragma once

#include <algorithm>
#include <memory>

#include "mining/lemmas.h"

namespace termwise::mining {

struct Place {
  size_t pair;
  Range range;
};

// Safe to use from several threads at once. This base knows nothing, and serves a language without a tagger.
class Tagger {
 public:
  virtual ~Tagger() = default;

  virtual bool finds_names() const { return false; }
  // Whether a name is hardly ever missed, so that a phrase without one is not a name.
  virtual bool finds_all_names() const { return false; }
  // In order, without overlaps.
  virtual std::vector<Range> names(size_t /*pair*/) const { return {}; }

  // Whether an edge of the phrase lies inside a word, which the tokenizer has divided wrongly.
  virtual bool cuts_word(Place /*place*/) const { return false; }
  // From -1 to 1: how sure it is that a phrase is a noun phrase. `places` are occurrences of that phrase.
  virtual double nounhood(std::span<const Place> /*places*/) const { return 0; }
  // From 0 to 1: how much the phrase at a place belongs to everyday language.
  virtual double generality(Place /*place*/) const { return 0; }
};

// The arguments must outlive it.
std::unique_ptr<Tagger> make_tagger(const Side& side, const Lemmas& lemmas, const Language& language);

// The share of some places that pass a test.
template <class Places, class Test>
double share_of(const Places& places, const Test& test) {
  return static_cast<double>(std::ranges::count_if(places, test)) / static_cast<double>(places.size());
}

}  // namespace termwise::mining
