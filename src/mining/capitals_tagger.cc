#include "mining/capitals_tagger.h"

#include "mining/capitalised_names.h"
#include "mining/phrase_table.h"

namespace termwise::mining {
namespace {

// A phrase is a noun phrase for sure if it looks like one in this share of its uses.
constexpr double kNounShare = 0.4;
// A word is a verb if it looks like one in the first share of its uses, and no noun below the second.
constexpr double kVerbShare = 0.15;
constexpr double kRareShare = 0.05;
// Few of a verb's uses can be told, so each counts for more.
constexpr double kVerbWeight = 3;
// Of a single word that the dictionary has, with no other evidence.
constexpr double kCommonWordGenerality = 0.4;
// Where nouns have capitals, a noun has one in this share of its uses.
constexpr double kCapitalNounShare = 0.9;

// The last word before any "of". Nothing if the phrase holds another function word.
std::optional<size_t> find_head(const Side& side, const Language& language, Place place) {
  const auto [pair, range] = place;
  size_t head = range.end - 1;
  for (size_t i = range.end - 1; i > range.begin; --i) {
    if (side.is_content(pair, i) || side.token(pair, i).kind != TokenKind::kWord) continue;
    if (!language.lists("noun-links", side.word(pair, i))) return std::nullopt;
    head = i - 1;
  }
  return head;
}

class CapitalNamesTagger : public Tagger {
 public:
  CapitalNamesTagger(const Side& side, const Lemmas& lemmas, const Language& language)
      : side_(side), language_(language), usage_(side, lemmas, language), names_(side, lemmas, usage_) {}

  bool finds_names() const override { return true; }
  bool finds_all_names() const override { return true; }
  std::vector<Range> names(size_t pair) const override { return names_.find(pair); }

  double nounhood(std::span<const Place> places) const override {
    if (!language_.has("determiners")) return 0;
    const std::optional<size_t> head = find_head(side_, language_, places[0]);
    if (!head || !may_be_noun(places[0].pair, *head) || is_command(places)) return -1;
    const double verbs = share_of(places, [&](Place place) { return usage_.looks_like_verb(place); });
    const double nouns = share_of(places, [&](Place place) { return usage_.ends_noun_phrase(place); });
    return std::max(std::min(nouns / kNounShare, 1.0) - kVerbWeight * verbs, -1.0);
  }

  double generality(Place place) const override {
    const auto [pair, range] = place;
    const WordTraits& first = usage_.traits(pair, range.begin);
    // But "third-party library" is a term.
    if (first.is_loose_modifier && (range.size() == 1 || !joins_words(side_, pair, range.begin + 1)))
      return 1;
    if (range.size() > 1) return 0;
    if (first.is_everyday) return 1;
    return first.is_common ? kCommonWordGenerality : 0;
  }

 private:
  bool may_be_noun(size_t pair, size_t position) const {
    const UseCounts& uses = usage_.counts(pair, position);
    // "Allows" only looks like a plural.
    if (uses.verb > kVerbShare * uses.all && uses.singular < kRareShare * uses.all) return false;
    return !usage_.traits(pair, position).is_no_noun &&
           (uses.head >= kRareShare * uses.all || names_.is_proper(pair, position));
  }

  // "Choose Tools".
  bool is_command(std::span<const Place> places) const {
    const auto [pair, range] = places[0];
    const UseCounts& first = usage_.counts(pair, range.begin);
    const auto is_determined = [&](Place place) { return usage_.follows(place, &WordTraits::is_determiner); };
    return range.size() > 1 && first.verb > kVerbShare * first.all && first.head < kRareShare * first.all &&
           share_of(places, is_determined) < kVerbShare;
  }

  const Side& side_;
  const Language& language_;
  WordUsage usage_;
  CapitalisedNames names_;
};

class CapitalNounsTagger : public Tagger {
 public:
  CapitalNounsTagger(const Side& side, const Language& language) : side_(side), language_(language) {}

  double nounhood(std::span<const Place> places) const override {
    if (!find_head(side_, language_, places[0])) return -1;
    const double share = share_of(places, [&](Place place) {
      const size_t last = place.range.end - 1;
      return is_upper(first_char(side_.word(place.pair, last)));
    });
    return share > kCapitalNounShare ? 0.5 : -1;
  }

 private:
  const Side& side_;
  const Language& language_;
};

}  // namespace

bool writes_capitals(const Side& side) {
  const std::vector<size_t> counts = side.words().word_counts();
  ptrdiff_t balance = 0;
  for (WordId word = kFirstWord; word < counts.size(); ++word) {
    const char32_t first = first_char(side.words().vocabulary[word]);
    if (is_letter(first)) balance += static_cast<ptrdiff_t>(counts[word]) * (has_case(first) ? 1 : -1);
  }
  return balance > 0;
}

std::unique_ptr<Tagger> make_capital_names_tagger(const Side& side, const Lemmas& lemmas,
                                                  const Language& language) {
  return std::make_unique<CapitalNamesTagger>(side, lemmas, language);
}

std::unique_ptr<Tagger> make_capital_nouns_tagger(const Side& side, const Language& language) {
  return std::make_unique<CapitalNounsTagger>(side, language);
}

}  // namespace termwise::mining
