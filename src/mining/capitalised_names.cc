#include "mining/capitalised_names.h"

#include "mining/phrase_table.h"

namespace termwise::mining {
namespace {

// A name word has a capital in this share of its uses inside sentences.
constexpr double kCapitalShare = 0.9;
// A word that is counted ("an API", "APIs") in this share of its uses is a common noun.
constexpr double kCountedShare = 0.04;
// Common words with capitals make a name if they stand alone in this share of their uses.
constexpr double kAloneShare = 0.4;
// The uses that make a product of a word such as "LibreOffice".
constexpr double kProductCount = 25;

}  // namespace

CapitalisedNames::CapitalisedNames(const Side& side, const Lemmas& lemmas, const WordUsage& usage)
    : side_(side), lemmas_(lemmas), usage_(usage) {
  for (size_t pair = 0; pair < side.size(); ++pair) {
    if (usage.is_heading(pair)) continue;
    for (const Range run : runs(pair)) {
      if (run.size() == 1) continue;
      const Place place{pair, run};
      RunCounts& counts = run_counts_[lemmas.key(pair, run)];
      ++counts.all;
      counts.alone += usage.follows(place, &WordTraits::is_determiner) &&
                      !usage.follows(place, &WordTraits::is_article) && !usage.precedes_content(place);
    }
  }
}

std::vector<Range> CapitalisedNames::find(size_t pair) const {
  std::vector<Range> found = runs(pair);
  std::erase_if(found, [&](Range run) { return !is_name(pair, run); });
  return found;
}

bool CapitalisedNames::is_proper(size_t pair, size_t position) const {
  const std::string& spelling = side_.word(pair, position);
  const WordTraits& word = usage_.traits(pair, position);
  const UseCounts& uses = usage_.counts(pair, position);
  if (!word.has_capital || word.is_no_name || count_chars(spelling) < 2) return false;
  if (uses.counted > kCountedShare * uses.all) return false;
  if (word.is_common != word.is_listed_name) return word.is_listed_name;
  // An acronym may stand for anything, and a rare word with humps is mostly code.
  const bool has_humps = !word.is_listed_name && has_inner_capital(spelling) && !spelling.starts_with("Mc");
  if (has_humps && (is_all_capitals(spelling) || uses.all < kProductCount)) return false;
  return uses.upper > 0 && uses.upper >= kCapitalShare * (uses.upper + uses.lower);
}

std::vector<Range> CapitalisedNames::runs(size_t pair) const {
  const bool heading = usage_.is_heading(pair);
  const auto is_only_common = [&](size_t i) {
    const WordTraits& word = usage_.traits(pair, i);
    return !word.is_listed_name && (word.is_common || lemmas_.is_mostly_lower_case(side_.id(pair, i)));
  };
  const auto belongs = [&](size_t i) {
    if (i >= side_.length(pair) || !side_.is_content(pair, i)) return false;
    const WordTraits& word = usage_.traits(pair, i);
    return word.has_capital && !word.is_no_name &&
           (!is_only_common(i) || (!heading && usage_.is_inside_sentence(pair, i)));
  };
  // "Billy G. Allie", "Kaplan-Moss", "University of Zurich".
  const auto links = [&](size_t i) {
    if (side_.word(pair, i) == ".") return count_chars(side_.word(pair, i - 1)) == 1;
    return joins_words(side_, pair, i) || (usage_.traits(pair, i).links_nouns && is_only_common(i - 1));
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

bool CapitalisedNames::is_name(size_t pair, Range run) const {
  bool has_proper_word = false;
  for (size_t i = run.begin; i < run.end; ++i) {
    if (lemmas_.is_code(side_.id(pair, i))) return false;
    has_proper_word |= is_proper(pair, i) && !usage_.traits(pair, i).is_nationality;
  }
  if (run.size() == 1) return has_proper_word;
  // "Python APIs" are several things; "United States" is one.
  if (lemmas_.is_inflected(side_.id(pair, run.end - 1)) && !usage_.traits(pair, run.end - 1).is_common)
    return false;
  if (has_proper_word) return true;
  const auto counts = run_counts_.find(lemmas_.key(pair, run));
  return counts != run_counts_.end() && counts->second.alone > 1 &&
         counts->second.alone >= kAloneShare * counts->second.all;
}

}  // namespace termwise::mining
