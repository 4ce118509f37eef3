#include "korean/analyser.h"

#include <algorithm>
#include <boost/unordered/concurrent_flat_map.hpp>
#include <cmath>

#include "base/strings.h"
#include "korean/chain.h"
#include "korean/units.h"
#include "text/hangul.h"

namespace termwise::korean {
namespace {

using hangul::kSyllableBytes;

// A longer run has lost its spaces, and is divided by looking at twice as much at a time.
constexpr size_t kLongestWord = ReadingSearch::kLongestWord * kSyllableBytes;
constexpr size_t kMostCachedWords = 150'000;

bool is_hangul(std::string_view text, const Token& token) {
  return !is_protected(token.kind) &&
         !any_char(token.in(text), [](char32_t c) { return !hangul::is_syllable(c); });
}

// Where the words in the first half of a reading end: after their particles and endings, or if there are
// none, at the last morpheme that fits.
std::vector<size_t> word_ends(std::span<const Morpheme> morphemes) {
  std::vector<size_t> ends;
  size_t last = kLongestWord;
  for (size_t i = 1; i < morphemes.size() && morphemes[i].begin <= kLongestWord; ++i) {
    if (is_dependent(morphemes[i].tag) || morphemes[i].begin < morphemes[i - 1].end) continue;
    last = morphemes[i].begin;
    if (morphemes[i - 1].tag >= Tag::kParticle) ends.push_back(last);
  }
  if (ends.empty()) ends.push_back(last);
  return ends;
}

// Missing a term costs more than missing a verb, so where 설치는 may well be a noun with its particle, it is.
double noun_bias(std::span<const Morpheme> morphemes) {
  const bool is_noun = morphemes.size() == 2 && morphemes[0].tag == Tag::kNoun && !morphemes[0].guessed &&
                       morphemes[0].form.size() > kSyllableBytes && morphemes[1].tag == Tag::kParticle;
  return is_noun ? 10 : 1;
}

}  // namespace

struct Analyser::Cache {
  boost::concurrent_flat_map<std::string, std::shared_ptr<const Readings>> words;

  template <class Make>
  std::shared_ptr<const Readings> get(const std::string& key, const Make& make) {
    std::shared_ptr<const Readings> found;
    if (words.cvisit(key, [&](const auto& item) { found = item.second; }) > 0) return found;
    if (words.size() >= kMostCachedWords) words.clear();
    words.try_emplace(key, found = make());
    return found;
  }
};

std::vector<Token> whole_words(std::string_view text, std::span<const Token> tokens,
                               std::span<const size_t> cuts) {
  std::vector<Token> words;
  for (bool after_hangul = false; const Token& token : tokens) {
    const bool hangul = is_hangul(text, token);
    if (std::exchange(after_hangul, hangul) && hangul && words.back().end == token.begin &&
        !std::ranges::binary_search(cuts, token.begin)) {
      words.back().end = token.end;
    } else {
      words.push_back({token, hangul ? TokenKind::kWord : token.kind});
    }
    for (auto cut = std::ranges::upper_bound(cuts, token.begin);
         hangul && cut != cuts.end() && *cut < token.end; cut = std::ranges::upper_bound(cuts, *cut)) {
      words.back().end = *cut;
      words.push_back({{*cut, token.end}, TokenKind::kWord});
    }
  }
  return words;
}

Analyser::Analyser(const Path& lexicon) : lexicon_(lexicon), cache_(std::make_unique<Cache>()) {}
Analyser::~Analyser() = default;

std::shared_ptr<const Readings> Analyser::readings_of(const ReadingSearch::Query& query) const {
  return cache_->get(std::string(query.text) + (query.attached ? "+" : ""),
                     [&] { return search_.find(query); });
}

std::shared_ptr<const Readings> Analyser::foreign_reading(std::string_view token, TokenKind kind) const {
  const std::string form(kind == TokenKind::kPunctuation ? first_chars(token, 1)
                         : kind == TokenKind::kNumber    ? "1"
                                                         : "a");
  return cache_->get(form, [&] {
    const auto readings = std::make_shared<Readings>(form);
    readings->all = {{lexicon_.contexts(form), 0, 0}};
    readings->morphemes.add(std::array{Morpheme{.form = readings->text, .tag = Tag::kForeign}});
    readings->analyses = 1;
    return readings;
  });
}

void Analyser::add_hangul(std::string_view text, Span run, std::vector<Word>& words) const {
  const auto attached = [&] { return !words.empty() && words.back().token.end == run.begin; };
  const auto take = [&](size_t end) {
    const Span word{run.begin, end};
    words.push_back({{word, TokenKind::kWord}, {}, readings_of({word.in(text), attached()})});
    run.begin = end;
  };
  while (run.size() > kLongestWord) {
    const auto window = search_.find(
        {.text = run.in(text).substr(0, 2 * kLongestWord), .attached = attached(), .cheapest_only = true});
    for (const size_t begin = run.begin; const size_t end : word_ends(window->morphemes[0]))
      take(begin + end);
  }
  take(run.end);
}

// An analysis gets the posterior of its readings together, and the tags of the likeliest.
void Analyser::weigh(std::vector<Word>& words) const {
  const Reading edge{};
  std::span<const Reading> before(&edge, 1);
  Chain chain;
  for (size_t w = 0; w <= words.size(); ++w) {
    const std::span<const Reading> readings = w < words.size() ? words[w].readings->all : std::span(&edge, 1);
    chain.add(readings.size(), [&](size_t previous, size_t r) {
      const int cost = lexicon_.connection(before[previous].contexts.right, readings[r].contexts.left) +
                       readings[r].cost - readings[0].cost;
      return std::exp(static_cast<float>(-cost / Lexicon::kCostScale));
    });
    before = readings;
  }
  const std::vector<double> marginals = chain.marginals();
  auto marginal = marginals.begin();
  std::vector<double> highest;
  for (Word& word : words) {
    word.analyses.resize(word.readings->analyses);
    highest.assign(word.analyses.size(), -1);
    for (size_t r = 0; r < word.readings->all.size(); ++r, ++marginal) {
      const size_t a = word.readings->all[r].analysis;
      word.analyses[a].probability += static_cast<float>(*marginal);
      const double claim = *marginal * noun_bias(word.readings->morphemes[r]);
      if (claim <= highest[a]) continue;
      highest[a] = claim;
      word.analyses[a].morphemes = word.readings->morphemes[r];
    }
    std::ranges::stable_sort(word.analyses, std::greater(), &Analysis::probability);
  }
}

std::vector<Word> Analyser::analyse(std::string_view text, std::span<const Token> tokens,
                                    std::span<const size_t> cuts) const {
  std::vector<Word> words;
  for (const Token& token : whole_words(text, tokens, cuts)) {
    if (is_hangul(text, token)) {
      add_hangul(text, token, words);
    } else {
      words.push_back({token, {}, foreign_reading(token.in(text), token.kind)});
    }
  }
  weigh(words);
  return words;
}

std::vector<Token> Analyser::divide(std::string_view text, std::span<const Token> tokens) const {
  std::vector<Token> units;
  // The tokenizer has its reasons to divide Hangul, such as the unit of a number.
  std::vector<size_t> cuts;
  for (const Token& token : tokens) cuts.push_back(token.begin);
  for (const Word& word : analyse(text, tokens, cuts)) add_units(word, korean_, units);
  return units;
}

std::vector<std::string> Analyser::dictionary_forms(std::string_view token) const {
  constexpr int kMargin = 4000;
  std::vector<std::string> forms;
  if (token.size() > kLongestWord) return forms;
  const std::shared_ptr<const Readings> readings = readings_of({token, true});
  std::optional<int> limit;
  for (size_t r = 0; r < readings->all.size(); ++r) {
    const Morpheme& stem = readings->morphemes[r][0];
    if (!conjugates(stem.tag) || readings->all[r].cost > limit.value_or(INT_MAX)) continue;
    limit = limit.value_or(readings->all[r].cost + kMargin);
    if (std::string form = std::string(stem.form) + "다"; !contains(forms, form))
      forms.push_back(std::move(form));
  }
  return forms;
}

Language analysed(Language language, const Path& lexicon) {
  if (language.code() == "ko") language.set_morphology(std::make_shared<const Analyser>(lexicon));
  return language;
}

const Analyser* analyser_of(const Language& language) {
  return dynamic_cast<const Analyser*>(language.morphology());
}

}  // namespace termwise::korean
