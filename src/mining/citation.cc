#include "mining/citation.h"

#include <map>

#include "glossary/dictionary.h"

namespace termwise::mining {
namespace {

constexpr double kOtherFormWeight = 0.05;
constexpr double kCapitalWeight = 0.3;
// A phrase that is seen this often, and only in the plural, has no singular: "release notes".
constexpr size_t kPluralOnlyCount = 10;
// In tokens.
constexpr size_t kExampleLength = 12;

class Speller {
 public:
  Speller(const TaggedSide& side, Place place, bool is_name)
      : side_(side), place_(place), is_name_(is_name), words_(side.side.ids(place.pair, place.range)) {}

  double weight() const {
    if (opens_compound(side_.side, place_.pair, place_.range)) return 0;
    double weight = is_inflected() ? kOtherFormWeight : 1;
    for (size_t i = 0; i + 1 < words_.size(); ++i) {
      for (const std::string& ending : side_.language.list("oblique-endings")) {
        if (word(i).ends_with(ending)) weight *= kOtherFormWeight;
      }
    }
    // Only here does a German adjective show its noun's gender: "ein regulärer Ausdruck".
    if (side_.language.has("before-base-form") && place_.range.begin > 0 &&
        !side_.language.lists("before-base-form", fold(side_.side.word(place_.pair, place_.range.begin - 1))))
      weight *= kOtherFormWeight;
    const bool has_odd_capital =
        !is_name_ && !side_.language.has("capital-nouns") && any_char(text(false), is_upper);
    return has_odd_capital ? weight * kCapitalWeight : weight;
  }

  std::string text(bool as_singular) const {
    std::string text(side_.side.text(place_.pair, place_.range));
    if (as_singular && can_be_singular()) {
      const std::string& last = word(words_.size() - 1);
      text.replace(text.size() - last.size(), last.size(), side_.lemmas.base(words_.back()));
    }
    const bool opens_sentence =
        place_.range.begin == 0 && !is_name_ && side_.lemmas.is_mostly_lower_case(words_[0]);
    const bool may_be_noun = side_.language.has("capital-nouns") && words_.size() == 1;
    if (opens_sentence && !may_be_noun &&
        !has_inner_capital(side_.language.has("capital-nouns") ? word(0) : text))
      text.replace(0, word(0).size(), to_lower(word(0), side_.language.code()));
    return text;
  }

 private:
  // Not "list of strings", nor a plural that only the corpus vouches for. Without a dictionary there is no
  // telling.
  bool can_be_singular() const {
    const Dictionary* dictionary = Dictionary::of(side_.language);
    const std::string& last = word(words_.size() - 1);
    if (!is_inflected() || dictionary == nullptr || any_char(last, is_upper) || !dictionary->has(last))
      return false;
    // An irregular plural may have a meaning of its own, as "media" has.
    if (!last.ends_with('s') || last.ends_with("ves")) return false;
    for (size_t i = 0; i < words_.size(); ++i) {
      if (side_.language.lists("noun-links", word(i))) return false;
    }
    return true;
  }

  bool is_inflected() const { return !is_name_ && side_.lemmas.is_inflected(words_.back()); }
  const std::string& word(size_t i) const { return side_.side.words().vocabulary[words_[i]]; }

  const TaggedSide& side_;
  Place place_;
  bool is_name_;
  Words words_;
};

}  // namespace

Citation cite(const TaggedCorpus& corpus, const Translation& translation, bool is_name) {
  struct Support {
    double weight = 0;
    size_t example = 0;
    size_t misfit = SIZE_MAX;  // of the example's length
  };
  std::map<std::pair<std::string, std::string>, Support> spellings;
  // One side can change its number alone only if the other does not show it.
  const auto shows_number = [](const Language& language) {
    return !language.has("invariant") && !language.has("particles");
  };
  const bool may_be_singular =
      translation.occurrences.size() < kPluralOnlyCount &&
      !(shows_number(corpus.languages.source) && shows_number(corpus.languages.target));
  for (const Occurrence& at : translation.occurrences) {
    const Speller source(corpus.source, {at.pair, at.source}, is_name);
    const Speller target(corpus.target, {at.pair, at.target}, is_name);
    const bool as_singular = may_be_singular && source.text(false) != target.text(false);
    Support& support = spellings[{source.text(as_singular), target.text(as_singular)}];
    support.weight += source.weight() * target.weight();
    const size_t length = corpus.source.side.length(at.pair);
    const size_t misfit = std::max(length, kExampleLength) - std::min(length, kExampleLength);
    if (misfit < support.misfit) support = {support.weight, at.pair, misfit};
  }
  const auto& [texts, support] =
      *std::ranges::max_element(spellings, {}, [](const auto& item) { return item.second.weight; });
  return {texts.first, texts.second, support.example};
}

}  // namespace termwise::mining
