#include "hiero/recaser.h"

#include <algorithm>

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

void train_recaser(const std::vector<const Text*>& texts, const Language& language, const Path& path,
                   const lm::Workspace& workspace, const Progress& progress) {
  Text all;
  for (const Text* text : texts) add_true_cased(*text, language, all);
  lm::write_model(all, kOrder, path, workspace, progress);
}

Recaser::Recaser(const Path& path, const Language& language)
    : model_(path), language_(language), votes_(language) {
  const Vocabulary& words = model_.vocabulary();
  casings_.reserve(words.size());
  for (WordId word = kFirstWord; word < words.size(); ++word) {
    const std::string lower = to_lower(words[word], language.code());
    casings_[lower].push_back(word);
    votes_.add(words[word], lower);
  }
}

void Recaser::recase(std::span<Word> words, bool all_capitals_likely) const {
  struct Path {
    float score;
    lm::State state;
    WordId word;
    size_t before;
  };
  std::vector<Path> paths{{0, model_.sentence_begin(), kSentenceBegin, 0}};
  size_t first_open = 0;
  const auto advance = [&](Words choices) {
    const size_t end = paths.size();
    for (size_t p = first_open; p < end; ++p) {
      for (const WordId word : choices) {
        Path next{paths[p].score, paths[p].state, word, p};
        next.score += model_.score(next.state, word).log_probability;
        const auto same =
            std::find_if(paths.begin() + static_cast<ptrdiff_t>(end), paths.end(), [&](const Path& other) {
              return std::ranges::equal(std::span(other.state.words).first(other.state.length),
                                        std::span(next.state.words).first(next.state.length));
            });
        if (same == paths.end()) {
          paths.push_back(next);
        } else if (next.score > same->score) {
          *same = next;
        }
      }
    }
    std::ranges::sort(std::span(paths).subspan(end), std::greater(), &Path::score);
    paths.resize(std::min(paths.size(), end + kBeam));
    first_open = end;
  };
  const auto is_unlikely = [&](WordId casing) {
    return !all_capitals_likely && is_all_capitals(model_.vocabulary()[casing]);
  };
  for (const Word& word : words) {
    const auto casings = word.cased ? casings_.end() : casings_.find(word.text);
    std::vector<WordId> choices =
        casings == casings_.end() ? std::vector{model_.vocabulary().find(word.text)} : casings->second;
    if (choices.size() > 1) std::erase_if(choices, is_unlikely);
    advance(choices.empty() ? casings->second : choices);
  }
  advance(std::array{kSentenceEnd});
  for (size_t i = words.size(), p = paths[first_open].before; i-- > 0; p = paths[p].before) {
    if (words[i].cased) continue;
    if (paths[p].word != kUnknownWord) {
      words[i].text = model_.vocabulary()[paths[p].word];
    } else if (votes_.favour_capital(words[i].text)) {
      words[i].text = capitalize(words[i].text, language_.code());
    }
  }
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
    // Codes such as A4 and X11 are written with a capital too.
    const bool is_code =
        kind == TokenKind::kIdentifier && word.size() > 1 && !any_char(word.substr(1), is_letter);
    const bool capital = is_code || (at_start && kind == TokenKind::kWord && !has_inner_capital(word));
    result.append(Span{done, tokens[i].begin}.in(text))
        .append(capital ? capitalize(word, language_.code()) : word);
    at_start = at_start && kind == TokenKind::kPunctuation;
  }
  return result.append(text.substr(tokens.empty() ? 0 : tokens.back().end));
}

}  // namespace termwise::hiero
