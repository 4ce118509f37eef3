#include "mining/lemmas.h"

#include "glossary/reading.h"
#include "mining/code_words.h"

namespace termwise::mining {
namespace {

constexpr uint64_t kHashBase = 0x9E3779B97F4A7C15ULL;

class BaseFinder {
 public:
  BaseFinder(const Text& text, const Language& language) : language_(language) {
    const std::vector<size_t> counts = text.word_counts();
    for (WordId word = kFirstWord; word < counts.size(); ++word) {
      Seen& seen = seen_[fold(text.vocabulary[word])];
      (is_upper(first_char(text.vocabulary[word])) ? seen.upper : seen.lower) += counts[word];
    }
  }

  // The commonest noun that the folded word is a form of, or else the word.
  std::string noun(const std::string& word) const {
    if (!may_be_noun(word)) return word;
    std::string best = word;
    size_t most = 0;
    for (const WordForm& base : language_.bases(word)) {
      const auto seen = seen_.find(base.text);
      if (base.word_class != WordClass::kNoun || seen == seen_.end() || !may_be_noun(base.text)) continue;
      if (seen->second.total() > most && is_plausible(base, word)) {
        best = base.text;
        most = seen->second.total();
      }
    }
    return best.size() < word.size() ? noun(best) : best;
  }

  // Where nouns have capitals the other words can lose their endings freely, as no noun will be taken for
  // them.
  std::string adjective(const std::string& word) const {
    std::string best = word;
    for (const WordForm& base : language_.bases(word)) {
      const bool is_known = language_.has("capital-nouns") ? !may_be_noun(word) : seen_.contains(base.text);
      if (base.word_class == WordClass::kAdjective && is_known && base.text.size() < best.size())
        best = base.text;
    }
    return best;
  }

  bool is_mostly_lower_case(const std::string& word) const {
    const Seen& seen = seen_.at(word);
    return seen.lower >= seen.upper;
  }

 private:
  struct Seen {
    size_t upper = 0;
    size_t lower = 0;

    size_t total() const { return upper + lower; }
  };

  // A stray "axi" does not make a plural of "axis".
  bool is_plausible(const WordForm& base, const std::string& word) const {
    constexpr size_t kRarestBase = 5;
    const Dictionary* dictionary = Dictionary::of(language_);
    const bool is_word = dictionary == nullptr || (dictionary->has(base.text) && dictionary->has(word)) ||
                         (!dictionary->has(word) && count_chars(base.text) > 2 &&
                          kRarestBase * seen_.at(base.text).total() >= seen_.at(word).total());
    return is_word && is_base_of(base, word, language_);
  }

  bool may_be_noun(const std::string& word) const {
    return !language_.has("capital-nouns") || !is_mostly_lower_case(word);
  }

  const Language& language_;
  StringMap<Seen> seen_;
};

}  // namespace

Lemmas::Lemmas(const Side& side, const Language& language)
    : side_(side), words_(side.words().vocabulary.size()) {
  const BaseFinder bases(side.words(), language);
  const Dictionary& english = *Dictionary::of(Language("en"));
  for (WordId word = kFirstWord; word < words_.size(); ++word) {
    const std::string& spelling = side.words().vocabulary[word];
    if (spelling == "-") continue;
    const std::string folded = fold(spelling);
    // "HTTPS" is no plural.
    const std::string noun = is_all_capitals(spelling) ? folded : bases.noun(folded);
    Lemma& lemma = words_[word];
    if (noun != folded) lemma.base = noun;
    lemma.mostly_lower_case = bases.is_mostly_lower_case(folded);
    lemma.code = is_code_word(spelling, english);
    for (const char c : noun != folded ? noun : bases.adjective(folded)) {
      lemma.hash = lemma.hash * kHashBase + static_cast<unsigned char>(c);
      lemma.shift *= kHashBase;
    }
  }
}

PhraseKey Lemmas::key(size_t pair, Range range) const {
  PhraseKey key = 0;
  for (const WordId word : side_.ids(pair, range)) key = key * words_[word].shift + words_[word].hash;
  return key;
}

}  // namespace termwise::mining
