// How a corpus uses its words, in a language that capitalises names: their case, and the function words
// around them. With the language's table and spelling dictionary, this stands in for a part-of-speech tagger.
#pragma once

#include "mining/tagger.h"

namespace termwise::mining {

// What the table and the dictionary say of one spelling.
struct WordTraits {
  bool has_capital = false;
  bool is_common = false;       // the dictionary has it in lower case
  bool is_listed_name = false;  // the dictionary has it with its capitals
  bool is_no_name = false;      // a month, or a title such as "Mrs"
  bool is_nationality = false;
  bool is_everyday = false;
  bool is_loose_modifier = false;  // "new" or "two", which make no term of a noun
  bool is_no_noun = false;         // a participle or an adverb
  bool is_article = false;         // an indefinite one
  bool is_determiner = false;
  bool before_verb = false;
  bool links_nouns = false;
};

// The uses of a word, whatever its case or ending.
struct UseCounts {
  double all = 0;
  double lower = 0;
  double upper = 0;     // inside a sentence that is not a heading
  double counted = 0;   // in the plural, or after an indefinite article
  double head = 0;      // at the end of a noun phrase
  double singular = 0;  // the same, in its base form
  double verb = 0;
};

class WordUsage {
 public:
  // The side and its lemmas must outlive it.
  WordUsage(const Side& side, const Lemmas& lemmas, const Language& language);

  const WordTraits& traits(size_t pair, size_t position) const { return traits_[side_.id(pair, position)]; }
  const UseCounts& counts(size_t pair, size_t position) const { return counts_.at(key(pair, position)); }

  bool follows(Place place, bool WordTraits::* trait) const {
    return place.range.begin > 0 && traits(place.pair, place.range.begin - 1).*trait;
  }
  bool precedes_content(Place place) const {
    return place.range.end < side_.length(place.pair) && side_.is_content(place.pair, place.range.end);
  }
  // After a pronoun or an auxiliary, or before a determiner.
  bool looks_like_verb(Place place) const {
    return follows(place, &WordTraits::before_verb) || precedes_object(place);
  }
  // A plural, or the end of a phrase that starts with a determiner.
  bool ends_noun_phrase(Place place) const;
  // After any punctuation but a comma or a hyphen, a capital may only start a sentence or a quotation.
  bool is_inside_sentence(size_t pair, size_t position) const;
  // All its content words have capitals, so they tell nothing.
  bool is_heading(size_t pair) const;

 private:
  PhraseKey key(size_t pair, size_t position) const {
    return lemmas_.key(pair, range_of(position, position + 1));
  }
  bool precedes_object(Place place) const;
  void count(size_t pair);

  const Side& side_;
  const Lemmas& lemmas_;
  std::vector<WordTraits> traits_;
  HashMap<PhraseKey, UseCounts> counts_;
};

}  // namespace termwise::mining
