#include "mining/word_usage.h"

#include "base/strings.h"
#include "glossary/dictionary.h"
#include "mining/phrase_table.h"

namespace termwise::mining {
namespace {

// Between a determiner and the phrase that it determines.
constexpr size_t kMostModifiers = 2;

WordTraits describe(const std::string& spelling, const Language& language) {
  const std::string lower = fold(spelling);
  const auto listed = [&](std::string_view key) { return language.lists(key, lower); };
  const auto is_everyday = [&](const WordForm& base) { return language.lists("everyday", base.text); };
  WordTraits traits{.has_capital = any_char(spelling, is_upper),
                    .is_no_name = listed("not-names") || listed("titles"),
                    .is_nationality = listed("nationalities"),
                    .is_everyday = listed("everyday") || listed("not-names") ||
                                   std::ranges::any_of(language.bases(lower), is_everyday),
                    .is_loose_modifier = listed("loose-modifiers"),
                    .is_article = listed("article"),
                    .is_determiner = listed("determiners"),
                    .before_verb = listed("before-verb"),
                    .links_nouns = listed("noun-links")};
  const Dictionary* dictionary = Dictionary::of(language);
  if (dictionary == nullptr) return traits;
  const std::vector<std::string> stems = dictionary->stems(lower);
  traits.is_common = !stems.empty();
  traits.is_listed_name = traits.has_capital && contains(dictionary->stems(spelling), spelling);
  // The dictionary has "Estonians", and no "Brians".
  for (const std::string& ending : language.list("nationality-endings"))
    traits.is_nationality |=
        traits.has_capital && spelling.ends_with(ending) && dictionary->has(spelling + "s");
  // It derives "allocated" and "directly" from other words, and "speed" and "family" from none.
  for (const std::string& ending : language.list("not-noun-endings")) {
    const auto lacks_ending = [&](const std::string& stem) { return !stem.ends_with(ending); };
    traits.is_no_noun |= lower.ends_with(ending) && std::ranges::any_of(stems, lacks_ending);
  }
  return traits;
}

}  // namespace

WordUsage::WordUsage(const Side& side, const Lemmas& lemmas, const Language& language)
    : side_(side), lemmas_(lemmas) {
  const Vocabulary& vocabulary = side.words().vocabulary;
  for (WordId word = 0; word < vocabulary.size(); ++word)
    traits_.push_back(describe(vocabulary[word], language));
  for (size_t pair = 0; pair < side.size(); ++pair) count(pair);
}

bool WordUsage::ends_noun_phrase(Place place) const {
  const auto [pair, range] = place;
  if (lemmas_.is_inflected(side_.id(pair, range.end - 1)) && !precedes_object(place)) return true;
  size_t first = range.begin;
  while (first > 0 && first + kMostModifiers > range.begin && side_.is_content(pair, first - 1)) --first;
  return !precedes_content(place) && follows({pair, range_of(first, range.end)}, &WordTraits::is_determiner);
}

bool WordUsage::is_inside_sentence(size_t pair, size_t position) const {
  return position > 0 && (side_.token(pair, position - 1).kind == TokenKind::kWord ||
                          side_.word(pair, position - 1) == "," || joins_words(side_, pair, position - 1));
}

bool WordUsage::is_heading(size_t pair) const {
  for (size_t i = 0; i < side_.length(pair); ++i) {
    if (side_.is_content(pair, i) && !traits(pair, i).has_capital) return false;
  }
  return true;
}

bool WordUsage::precedes_object(Place place) const {
  return place.range.end < side_.length(place.pair) && traits(place.pair, place.range.end).is_determiner;
}

void WordUsage::count(size_t pair) {
  const bool heading = is_heading(pair);
  for (size_t i = 0; i < side_.length(pair); ++i) {
    const Place place{pair, range_of(i, i + 1)};
    const bool has_capital = traits(pair, i).has_capital;
    const bool is_one_of_many = follows(place, &WordTraits::is_article) && !precedes_content(place) &&
                                !opens_compound(side_, pair, place.range);
    UseCounts& counts = counts_[key(pair, i)];
    ++counts.all;
    counts.lower += !has_capital;
    counts.upper += has_capital && !heading && is_inside_sentence(pair, i);
    counts.counted += is_one_of_many || lemmas_.is_inflected(side_.id(pair, i));
    counts.head += ends_noun_phrase(place);
    counts.singular += ends_noun_phrase(place) && !lemmas_.is_inflected(side_.id(pair, i));
    counts.verb += looks_like_verb(place);
  }
}

}  // namespace termwise::mining
