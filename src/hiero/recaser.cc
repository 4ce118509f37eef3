#include "hiero/recaser.h"

#include <algorithm>

#include "base/strings.h"
#include "hiero/model_words.h"
#include "hiero/training_text.h"
#include "lm/estimator.h"
#include "text/sentences.h"

namespace termwise::hiero {
namespace {

constexpr size_t kOrder = 4;
constexpr size_t kBeam = 8;
constexpr size_t kShortestEnding = 3;
constexpr size_t kLongestEnding = 8;
// A4, MP3 and I18N are written in capitals.
constexpr size_t kLongestCode = 4;

constexpr size_t kShapeOrder = 3;
constexpr size_t kWholeWords = 300;
constexpr float kShapeWeight = 0.5F;
// Log priors: for a case that a known word was never seen in, and for going against an unknown word's ending.
constexpr float kUnseenCase = -2;
constexpr float kAgainstEnding = -0.7F;

std::string shape_of(std::string_view word) {
  size_t ending = word.size();
  for (int i = 0; i < 2 && ending > 0; ++i) previous_char(word, ending);
  return (is_upper(first_char(word)) ? "⟦A" : "⟦a") + to_lower(word.substr(ending)) + "⟧";
}

Text in_shapes(const Text& text) {
  const std::vector<size_t> counts = text.word_counts();
  std::vector<size_t> sorted = counts;
  std::ranges::sort(sorted, std::greater());
  const size_t rare = sorted[std::min(kWholeWords, sorted.size() - 1)];
  return text.mapped([&](const std::string& word) {
    return counts[text.vocabulary.find(word)] > rare ? word : shape_of(word);
  });
}

// A first word says nothing about its case, so it takes the one that it most often has elsewhere.
void add_true_cased(const Text& cased, const Language& language, Text& text) {
  const Vocabulary& words = cased.vocabulary;
  std::vector<size_t> counts(words.size());
  for (size_t s = 0; s < cased.sentences.size(); ++s) {
    for (const WordId word : cased.sentences[s].subspan(1)) ++counts[word];
  }
  EndingVotes votes(language);
  for (WordId word = kFirstWord; word < words.size(); ++word) {
    if (counts[word] > 0) votes.add(words[word], to_lower(words[word], language.code()));
  }
  Vocabulary& vocabulary = text.vocabulary;
  const auto as_first = [&](WordId word) {
    if (has_inner_capital(words[word])) return vocabulary.add(words[word]);
    const std::string lower = to_lower(words[word], language.code());
    const size_t lower_count = counts[words.find(lower)];
    const bool keeps_capital =
        counts[word] + lower_count == 0 ? votes.favour_capital(lower) : counts[word] > lower_count;
    return vocabulary.add(keeps_capital ? words[word] : lower);
  };
  std::vector<WordId> renumbered(words.size());
  std::vector<WordId> sentence;
  for (size_t s = 0; s < cased.sentences.size(); ++s) {
    sentence.assign(1, as_first(cased.sentences[s][0]));
    for (const WordId word : cased.sentences[s].subspan(1)) {
      if (renumbered[word] == kUnknownWord) renumbered[word] = vocabulary.add(words[word]);
      sentence.push_back(renumbered[word]);
    }
    text.sentences.add(sentence);
  }
}

}  // namespace

void EndingVotes::add(std::string_view word, std::string_view lower) {
  uint64_t ending = 0;
  for (size_t size = 1; size <= std::min(kLongestEnding, lower.size()); ++size) {
    ending = extend_hash(ending, static_cast<unsigned char>(lower[lower.size() - size]));
    if (size >= kShortestEnding) votes_[ending] += word == lower ? -1 : 1;
  }
}

bool EndingVotes::favour_capital(std::string_view lower) const {
  int lead = without_votes_;
  uint64_t ending = 0;
  for (size_t size = 1; size <= std::min(kLongestEnding, lower.size()); ++size) {
    ending = extend_hash(ending, static_cast<unsigned char>(lower[lower.size() - size]));
    if (const auto found = votes_.find(ending); found != votes_.end() && found->second != 0)
      lead = found->second;
  }
  return lead > 0;
}

void train_recaser(const std::vector<const Text*>& texts, const Language& language, const RecaserFiles& files,
                   const lm::Workspace& workspace, const Progress& progress) {
  Text all;
  for (const Text* text : texts) add_true_cased(*text, language, all);
  lm::write_model(in_shapes(all), kShapeOrder, files.shapes, workspace, progress);
  lm::write_model(all, kOrder, files.words, workspace, progress);
}

Recaser::Recaser(const RecaserFiles& files, const Language& language)
    : model_(files.words), shapes_(files.shapes), language_(language), votes_(language) {
  const Vocabulary& words = model_.vocabulary();
  casings_.reserve(words.size());
  for (WordId word = kFirstWord; word < words.size(); ++word) {
    const std::string lower = to_lower(words[word], language.code());
    casings_[lower].push_back(word);
    votes_.add(words[word], lower);
  }
}

std::vector<Recaser::Choice> Recaser::choices_for(const Word& word, bool all_capitals_likely) const {
  const Vocabulary& vocabulary = model_.vocabulary();
  if (word.cased) return {{word.text, vocabulary.find(word.text), 0}};
  const std::string capitalized = capitalize(word.text, language_.code());
  const auto casings = casings_.find(word.text);
  if (casings == casings_.end()) {
    const bool capital = votes_.favour_capital(word.text);
    return {{word.text, kUnknownWord, capital ? kAgainstEnding : 0},
            {capitalized, kUnknownWord, capital ? 0 : kAgainstEnding}};
  }
  std::vector<Choice> choices;
  for (const WordId casing : casings->second) {
    if (all_capitals_likely || !is_all_capitals(vocabulary[casing]))
      choices.push_back({vocabulary[casing], casing, 0});
  }
  const WordId known = casings->second[0];
  if (choices.empty()) return {{vocabulary[known], known, 0}};
  if (choices.size() == 1 && capitalized != word.text && !has_inner_capital(choices[0].text)) {
    choices.push_back({choices[0].text == word.text ? capitalized : word.text, choices[0].word, kUnseenCase});
  }
  return choices;
}

void Recaser::recase(std::span<Word> words, bool all_capitals_likely) const {
  struct Step {
    float score;
    lm::State words;
    lm::State shapes;
    size_t choice;
    size_t before;
  };
  const auto same_state = [](const lm::State& a, const lm::State& b) {
    return std::ranges::equal(std::span(a.words).first(a.length), std::span(b.words).first(b.length));
  };
  std::vector<std::vector<Choice>> choices;
  for (const Word& word : words) choices.push_back(choices_for(word, all_capitals_likely));
  choices.push_back({{"</s>", kSentenceEnd, 0}});
  std::vector<Step> steps{{0, model_.sentence_begin(), shapes_.sentence_begin(), 0, 0}};
  size_t first_open = 0;
  for (const std::vector<Choice>& column : choices) {
    const size_t end = steps.size();
    for (size_t c = 0; c < column.size(); ++c) {
      WordId shape = shapes_.vocabulary().find(column[c].text);
      if (shape == kUnknownWord) shape = shapes_.vocabulary().find(shape_of(column[c].text));
      // The shapes add only what the context says, since the words already have their own frequencies.
      lm::State no_context;
      const float prior = column[c].prior - kShapeWeight * shapes_.score(no_context, shape).log_probability;
      for (size_t s = first_open; s < end; ++s) {
        Step next{steps[s].score + prior, steps[s].words, steps[s].shapes, c, s};
        next.score += model_.score(next.words, column[c].word).log_probability;
        next.score += kShapeWeight * shapes_.score(next.shapes, shape).log_probability;
        const auto same =
            std::find_if(steps.begin() + static_cast<ptrdiff_t>(end), steps.end(), [&](const Step& other) {
              return same_state(other.words, next.words) && same_state(other.shapes, next.shapes);
            });
        if (same == steps.end()) {
          steps.push_back(next);
        } else if (next.score > same->score) {
          *same = next;
        }
      }
    }
    std::ranges::sort(std::span(steps).subspan(end), std::greater(), &Step::score);
    steps.resize(std::min(steps.size(), end + kBeam));
    first_open = end;
  }
  for (size_t i = words.size(), s = steps[first_open].before; i-- > 0; s = steps[s].before)
    words[i].text = choices[i][steps[s].choice].text;
}

std::string Recaser::recase_text(std::string_view text) const {
  const std::vector<Token> tokens = tokenize(text, language_);
  std::vector<Word> words;
  for (const std::string& word : target_words(text, language_))
    words.push_back({to_lower(word, language_.code())});
  recase(words);
  std::string result;
  bool at_start = true;
  for (size_t i = 0, done = 0; i < tokens.size(); done = tokens[i++].end) {
    const TokenKind kind = tokens[i].kind;
    at_start =
        at_start || (done < tokens[i].begin && is_full_stop(text, std::span(tokens).first(i), language_));
    const std::string word =
        kind == TokenKind::kWord ? Piece::parse(words[i].text).text : std::string(tokens[i].in(text));
    const bool is_code = kind == TokenKind::kIdentifier && word.size() > 1 &&
                         (!any_char(word.substr(1), is_letter) ||
                          (word.size() <= kLongestCode && std::ranges::all_of(word, is_ascii_alnum)));
    const bool capital = at_start && kind == TokenKind::kWord && !has_inner_capital(word);
    result.append(Span{done, tokens[i].begin}.in(text))
        .append(is_code   ? to_upper(word)
                : capital ? capitalize(word, language_.code())
                          : word);
    at_start = at_start && kind == TokenKind::kPunctuation;
  }
  return result.append(text.substr(tokens.empty() ? 0 : tokens.back().end));
}

}  // namespace termwise::hiero
