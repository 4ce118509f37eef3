#include "hiero/unknown_words.h"

#include <algorithm>
#include <cmath>

#include "text/target_forms.h"

namespace termwise::hiero {
namespace {

constexpr size_t kLongestWord = 60;
constexpr size_t kShortestBase = 4;
// A part must be about this frequent to be worth a cut, in the spirit of Koehn and Knight (2003).
constexpr double kPartCost = 6;

class Reader {
 public:
  Reader(const Grammar& grammar, const Language& language) : grammar_(grammar), language_(language) {}

  // The commonest known form of the same word.
  WordId other_form(const std::string& word) const {
    WordId best = kUnknownWord;
    std::vector<WordForm> bases = language_.bases(word);
    bases.push_back({word, WordClass::kUnknown, false});
    for (const WordForm& base : bases) {
      if (count_chars(base.text) < kShortestBase) continue;
      best = commoner(best, base.text);
      for (const WordForm& form : language_.inflections(base.text)) {
        if (base.word_class == WordClass::kUnknown || form.word_class == base.word_class)
          best = commoner(best, form.text);
      }
    }
    return best;
  }

  // The best division into two or more known words; empty if there is none.
  std::vector<WordId> parts(const std::string& word) const {
    struct Division {
      double score = -HUGE_VAL;
      std::vector<WordId> words;
    };
    std::vector<Division> up_to(word.size() + 1);
    up_to[0].score = 0;
    for (size_t begin = 0; begin < word.size(); ++begin) {
      for (size_t end = begin + 1;
           up_to[begin].score > -HUGE_VAL && end <= word.size() - (begin == 0 ? 1 : 0); ++end) {
        const WordId part = known_part(word.substr(begin, end - begin), end == word.size());
        const double score =
            up_to[begin].score + std::min(std::log(grammar_.count(part)), kPartCost - 1) - kPartCost;
        if (part == kUnknownWord || score <= up_to[end].score) continue;
        up_to[end] = {score, up_to[begin].words};
        up_to[end].words.push_back(part);
      }
    }
    return up_to.back().words;
  }

 private:
  WordId commoner(WordId best, std::string_view word) const {
    const WordId id = grammar_.source_words().find(word);
    return grammar_.count(id) > grammar_.count(best) ? id : best;
  }

  WordId known_part(const std::string& text, bool last) const {
    const size_t length = count_chars(text);
    if (length < kShortestCompoundPart) return kUnknownWord;
    WordId best = commoner(kUnknownWord, text);
    if (last) return best == kUnknownWord && length > kShortestBase ? other_form(text) : best;
    for (const std::string& linker : language_.list("compounds")) {
      if (text.ends_with(linker) && length >= kShortestCompoundPart + linker.size()) {
        best = commoner(best, text.substr(0, text.size() - linker.size()));
      }
    }
    return best;
  }

  const Grammar& grammar_;
  const Language& language_;
};

}  // namespace

std::vector<std::vector<WordId>> readings_of(const std::string& word, const Grammar& grammar,
                                             const Language& language) {
  std::vector<std::vector<WordId>> readings;
  if (word.size() > kLongestWord) return readings;
  const Reader reader(grammar, language);
  if (const WordId form = reader.other_form(word); form != kUnknownWord) readings.push_back({form});
  if (language.has("compounds")) {
    if (std::vector<WordId> parts = reader.parts(word); !parts.empty()) readings.push_back(std::move(parts));
  }
  return readings;
}

}  // namespace termwise::hiero
