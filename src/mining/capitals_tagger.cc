#include "mining/capitals_tagger.h"

#include "base/strings.h"
#include "glossary/dictionary.h"
#include "mining/phrase_table.h"

namespace termwise::mining {
namespace {

// A name word has a capital in this share of its uses inside sentences.
constexpr double kCapitalShare = 0.9;
// A word that is counted ("an API", "APIs") in this share of its uses is a common noun.
constexpr double kCountedShare = 0.04;
// A phrase is a noun phrase for sure if it looks like one in this share of its uses.
constexpr double kNounShare = 0.4;
// A word is a verb if it looks like one in this share of its uses, and no noun if it hardly ever looks like
// one.
constexpr double kVerbShare = 0.15;
constexpr double kRareShare = 0.05;
// Common words with capitals make a name if they stand alone in this share of their uses.
constexpr double kAloneShare = 0.4;
// The uses that make a product of a word such as "LibreOffice".
constexpr double kProductCount = 25;
// Of a single word that the dictionary has, with no other evidence.
constexpr double kCommonWordGenerality = 0.4;

// How a corpus uses a word, whatever its case or ending.
struct Usage {
  double all = 0;
  double lower = 0;
  double upper = 0;    // inside a sentence that is not a heading
  double counted = 0;  // in the plural, or after an indefinite article
  double head = 0;     // at the end of a phrase that starts with a determiner, or in the plural
  double verb = 0;     // after a pronoun or an auxiliary, or before a determiner
};

// How it uses a run of capitalised words.
struct RunUsage {
  double all = 0;
  double alone =
      0;  // after a determiner, and before no other noun: "the White House", not "the Save As dialog"
};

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
      : side_(side), lemmas_(lemmas), language_(language) {
    for (WordId word = 0; word < side.words().vocabulary.size(); ++word) words_.push_back(describe(word));
    for (size_t pair = 0; pair < side.size(); ++pair) count(pair);
  }

  bool finds_names() const override { return true; }
  bool finds_all_names() const override { return true; }

  std::vector<Range> names(size_t pair) const override {
    std::vector<Range> found = runs(pair);
    std::erase_if(found, [&](Range run) { return !is_name(pair, run); });
    return found;
  }

  double nounhood(std::span<const Place> places) const override {
    if (!language_.has("determiners")) return 0;
    const auto [pair, range] = places[0];
    const std::optional<size_t> head = find_head(side_, language_, places[0]);
    if (!head) return -1;
    const Usage& use = usage(pair, *head);
    if (use.head < kRareShare * use.all && !is_proper(pair, *head)) return -1;

    if (word(pair, *head).is_participle) return -1;
    // An order, such as "choose Tools".
    const Usage& first = usage(pair, range.begin);
    if (range.size() > 1 && first.verb > kVerbShare * first.all && first.head < kRareShare * first.all &&
        share_of(
            places,
            [&](Place place) { return follows(place.pair, place.range.begin, &Word::is_determiner); }) <
            kVerbShare)
      return -1;
    const double verbs = share_of(places, [&](Place place) { return looks_like_verb(place); });
    const double wholes = share_of(places, [&](Place place) { return is_whole_noun_phrase(place); });

    return std::clamp(std::min(wholes / kNounShare, 1.0) - 3 * verbs, -1.0, 1.0);
  }

  double generality(Place place) const override {
    const Word& first = word(place.pair, place.range.begin);
    if (first.is_loose_modifier &&
        (place.range.size() == 1 || side_.word(place.pair, place.range.begin + 1) != "-"))
      return 1;
    if (place.range.size() > 1) return 0;
    return first.is_everyday ? 1 : first.is_common ? kCommonWordGenerality : 0;
  }

 private:
  struct Word {
    bool has_capital = false;
    bool is_common = false;       // the dictionary has it in lower case
    bool is_listed_name = false;  // and has it with its capital
    bool is_no_name = false;      // as a month is
    bool is_title = false;
    bool is_everyday = false;
    bool is_loose_modifier = false;  // "new" or "two", which make no term of a noun
    bool is_nationality = false;
    bool is_participle = false;  // or an adverb
    bool is_article = false;
    bool is_determiner = false;
    bool before_verb = false;
    bool links_nouns = false;
  };

  Word describe(WordId id) const {
    const std::string& spelling = side_.words().vocabulary[id];
    const std::string lower = fold(spelling);
    const Dictionary* dictionary = Dictionary::of(language_);
    const bool has_capital = any_char(spelling, is_upper);
    const auto is_everyday = [&](const WordForm& base) { return language_.lists("everyday", base.text); };
    // The dictionary has "Estonians", and no "Brians".
    const auto is_people = [&](const std::string& ending) {
      return dictionary != nullptr && spelling.ends_with(ending) && dictionary->has(spelling + "s");
    };
    // It derives "allocated" and "directly" from other words, and "speed" and "family" from none.
    const auto is_derived = [&](const std::string& ending) {
      return lower.ends_with(ending) &&
             std::ranges::any_of(dictionary->stems(lower),
                                 [&](const std::string& stem) { return !stem.ends_with(ending); });
    };
    return {.has_capital = has_capital,
            .is_common = dictionary != nullptr && dictionary->has(lower),
            .is_listed_name =
                has_capital && dictionary != nullptr && contains(dictionary->stems(spelling), spelling),
            .is_no_name = language_.lists("not-names", lower),
            .is_title = language_.lists("titles", lower),
            .is_everyday = language_.lists("everyday", lower) || language_.lists("not-names", lower) ||
                           std::ranges::any_of(language_.bases(lower), is_everyday),
            .is_loose_modifier = language_.lists("loose-modifiers", lower),
            .is_nationality =
                language_.lists("nationalities", lower) ||
                (has_capital && std::ranges::any_of(language_.list("nationality-endings"), is_people)),
            .is_participle =
                dictionary != nullptr && std::ranges::any_of(language_.list("not-noun-endings"), is_derived),
            .is_article = language_.lists("article", lower),
            .is_determiner = language_.lists("determiners", lower),
            .before_verb = language_.lists("before-verb", lower),
            .links_nouns = language_.lists("noun-links", lower)};
  }

  WordId id(size_t pair, size_t position) const { return side_.words().sentences[pair][position]; }
  const Word& word(size_t pair, size_t position) const { return words_[id(pair, position)]; }
  PhraseKey key(size_t pair, size_t position) const {
    return lemmas_.key(pair, range_of(position, position + 1));
  }
  const Usage& usage(size_t pair, size_t position) const { return usages_.at(key(pair, position)); }
  bool is_content(size_t pair, size_t position) const {
    return position < side_.length(pair) && side_.is_content(pair, position);
  }
  bool follows(size_t pair, size_t position, bool Word::* kind) const {
    return position > 0 && word(pair, position - 1).*kind;
  }
  bool precedes_determiner(Place place) const {
    return place.range.end < side_.length(place.pair) && word(place.pair, place.range.end).is_determiner &&
           side_.word(place.pair, place.range.end) != "that";
  }
  // After any punctuation but a comma, a capital may only start a sentence or a quotation.
  bool is_inside_sentence(size_t pair, size_t position) const {
    return position > 0 && (side_.token(pair, position - 1).kind == TokenKind::kWord ||
                            side_.word(pair, position - 1) == "," || joins_words(side_, pair, position - 1));
  }
  bool is_heading(size_t pair) const {
    for (size_t i = 0; i < side_.length(pair); ++i) {
      if (side_.is_content(pair, i) && !word(pair, i).has_capital) return false;
    }
    return true;
  }

  bool looks_like_verb(Place place) const {
    return follows(place.pair, place.range.begin, &Word::before_verb) || precedes_determiner(place);
  }

  bool is_whole_noun_phrase(Place place) const {
    const auto [pair, range] = place;
    if (lemmas_.is_inflected(id(pair, range.end - 1)) && !precedes_determiner(place)) return true;
    size_t first = range.begin;
    while (first > 0 && first + 2 > range.begin && side_.is_content(pair, first - 1)) --first;
    return !is_content(pair, range.end) && follows(pair, first, &Word::is_determiner);
  }

  void count(size_t pair) {
    const bool heading = is_heading(pair);
    for (size_t i = 0; i < side_.length(pair); ++i) {
      Usage& use = usages_[key(pair, i)];
      ++use.all;
      use.lower += !word(pair, i).has_capital;
      use.upper += word(pair, i).has_capital && !heading && is_inside_sentence(pair, i);
      use.counted +=
          lemmas_.is_inflected(id(pair, i)) ||
          (follows(pair, i, &Word::is_article) &&
           (i + 1 == side_.length(pair) || side_.word(pair, i + 1) != "-") && !is_content(pair, i + 1));
      use.verb += looks_like_verb({pair, range_of(i, i + 1)});
      use.head += is_whole_noun_phrase({pair, range_of(i, i + 1)});
    }
    for (const Range run : runs(pair)) {
      if (run.size() == 1 || heading) continue;
      RunUsage& use = run_usages_[lemmas_.key(pair, run)];
      ++use.all;
      use.alone += follows(pair, run.begin, &Word::is_determiner) &&
                   !follows(pair, run.begin, &Word::is_article) && !is_content(pair, run.end);
    }
  }

  // A word that is a name by itself.
  bool is_proper(size_t pair, size_t position) const {
    const Word& it = word(pair, position);
    const Usage& use = usage(pair, position);
    if (!it.has_capital || it.is_no_name || it.is_title || count_chars(side_.word(pair, position)) < 2)
      return false;
    if (use.counted > kCountedShare * use.all || (it.is_common && !it.is_listed_name)) return false;
    if (it.is_listed_name && !it.is_common) return true;
    // An acronym may stand for anything, and a rare word with humps is mostly code.
    const std::string& spelling = side_.word(pair, position);
    if (!it.is_listed_name && has_inner_capital(spelling) && !spelling.starts_with("Mc") &&
        (is_all_capitals(spelling) || use.all < kProductCount))
      return false;
    return use.upper > 0 && use.upper >= kCapitalShare * (use.upper + use.lower);
  }

  // Capitalised words in a row, without a title or a word that only opens the sentence.
  std::vector<Range> runs(size_t pair) const {
    const bool heading = is_heading(pair);
    const auto belongs = [&](size_t i) {
      if (!is_content(pair, i) || !word(pair, i).has_capital || word(pair, i).is_no_name ||
          word(pair, i).is_title)
        return false;
      return !word(pair, i).is_common || word(pair, i).is_listed_name ||
             (!heading && is_inside_sentence(pair, i));
    };
    const auto links = [&](size_t i) {
      if (side_.word(pair, i) == ".") return count_chars(side_.word(pair, i - 1)) == 1;
      return joins_words(side_, pair, i) ||
             (word(pair, i).links_nouns && word(pair, i - 1).is_common && !word(pair, i - 1).is_listed_name);
    };
    std::vector<Range> found;
    for (size_t begin = 0; begin < side_.length(pair); ++begin) {
      if (!belongs(begin)) continue;
      size_t end = begin + 1;
      while (belongs(end) || (belongs(end + 1) && links(end))) ++end;
      found.push_back(range_of(begin, end));
      begin = end;
    }
    return found;
  }

  bool is_name(size_t pair, Range run) const {
    for (size_t i = run.begin; i < run.end; ++i) {
      if (lemmas_.is_code(id(pair, i))) return false;
    }
    if (run.size() == 1) return is_proper(pair, run.begin) && !word(pair, run.begin).is_nationality;
    if (lemmas_.is_inflected(id(pair, run.end - 1)) && !word(pair, run.end - 1).is_common) return false;
    for (size_t i = run.begin; i < run.end; ++i) {
      if (is_proper(pair, i) && !word(pair, i).is_nationality) return true;
    }
    const auto use = run_usages_.find(lemmas_.key(pair, run));
    return use != run_usages_.end() && use->second.alone > 1 &&
           use->second.alone >= kAloneShare * use->second.all;
  }

  const Side& side_;
  const Lemmas& lemmas_;
  const Language& language_;
  std::vector<Word> words_;
  HashMap<PhraseKey, Usage> usages_;
  HashMap<PhraseKey, RunUsage> run_usages_;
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
    return share > kCapitalShare ? 0.5 : -1;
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
