#include "hiero/training_text.h"

#include <algorithm>

#include "base/strings.h"
#include "hiero/model_words.h"
#include "hiero/rule.h"

namespace termwise::hiero {
namespace {

// Equal for a token and its copy, which in a number may have other separators.
std::string identity(const Piece& piece, TokenKind kind) {
  std::string text = piece.text;
  if (kind == TokenKind::kNumber && is_ascii_digit(text[0]))
    std::erase_if(text, [](char c) { return !is_ascii_digit(c); });
  return text;
}

template <class Test>
std::vector<bool> words_that(const Vocabulary& vocabulary, const Test& test) {
  std::vector<bool> result(vocabulary.size());
  for (WordId word = 0; word < vocabulary.size(); ++word)
    result[word] = test(Piece::parse(vocabulary[word]).text);
  return result;
}

}  // namespace

TrainingPair make_training_pair(std::string_view source, std::string_view target,
                                const SourceWords& source_words, const Language& target_language) {
  TrainingPair pair;
  std::vector<SourceWord> from = source_words.best_path(source);
  const std::vector<Token> to = tokenize(target, target_language);
  std::vector<Piece> target_pieces = to_pieces(target, to);
  std::vector<bool> copied(to.size());
  bool number_lost = false;
  for (size_t i = 0; i < from.size(); ++i) {
    // Longer pairs are dropped, so they need no links.
    if (is_protected(from[i].token.kind) && std::max(from.size(), to.size()) <= align::kLongestSentence) {
      const std::string wanted = identity(from[i].piece, from[i].token.kind);
      size_t j = 0;
      while (j < to.size() && (copied[j] || to[j].kind != from[i].token.kind ||
                               identity(target_pieces[j], to[j].kind) != wanted))
        ++j;
      if (j < to.size()) {
        copied[j] = true;
        pair.known_links.push_back({static_cast<uint16_t>(i), static_cast<uint16_t>(j)});
      }
      number_lost |= j == to.size() && from[i].token.kind == TokenKind::kNumber;
    }
    pair.source.push_back(std::move(from[i].spelling));
  }
  for (size_t j = 0; j < to.size(); ++j) {
    // A small number of the target's own may be what a word means: "May" is "5월".
    const bool from_word = to[j].kind == TokenKind::kNumber && !number_lost && to[j].size() <= 2;
    if (copied[j]) {
      target_pieces[j].text = class_word(target_pieces[j].text, to[j].kind);
    } else if (is_protected(to[j].kind) && !from_word) {
      target_pieces[j].text = kStrayWord;
    }
    pair.target.push_back(target_pieces[j].spelled());
  }
  return pair;
}

void tie_together(TrainingPair& pair) {
  const auto is_plain = [](const std::vector<std::string>& words) {
    return words.size() <= GrammarShape().symbols && std::ranges::none_of(words, [](const std::string& word) {
             return is_class_word(Piece::parse(word).text);
           });
  };
  if (!is_plain(pair.source) || !is_plain(pair.target)) return;
  for (size_t i = 0; i < pair.source.size(); ++i) {
    for (size_t j = 0; j < pair.target.size(); ++j)
      pair.known_links.push_back({static_cast<uint16_t>(i), static_cast<uint16_t>(j)});
  }
}

std::vector<std::string> target_words(std::string_view text, const Language& language) {
  const std::vector<Token> tokens = tokenize(text, language);
  std::vector<std::string> words;
  for (Piece& piece : to_pieces(text, tokens))
    words.push_back(classed(std::move(piece), tokens[words.size()].kind).spelled());
  return words;
}

Rows<align::Link> align_training_text(const Text& source, const Text& target,
                                      const Rows<align::Link>& known_links, const align::Options& options,
                                      const Progress& progress) {
  const auto bare = [](const std::string& word) { return Piece::parse(word).text; };
  const Rows<align::Link> found = align::align(source.mapped(bare), target.mapped(bare), options, progress);
  const std::vector<bool> source_classes = words_that(source.vocabulary, is_class_word);
  const std::vector<bool> target_classes = words_that(target.vocabulary, is_class_word);
  Rows<align::Link> result;
  for (size_t s = 0; s < found.size(); ++s) {
    align::Links links(known_links[s].begin(), known_links[s].end());
    std::ranges::copy_if(found[s], std::back_inserter(links), [&](align::Link link) {
      return !source_classes[source.sentences[s][link.source]] &&
             !target_classes[target.sentences[s][link.target]];
    });
    std::ranges::sort(links);
    links.erase(std::ranges::unique(links).begin(), links.end());
    result.add(links);
  }
  return result;
}

std::vector<bool> stray_words(const Vocabulary& vocabulary) {
  return words_that(vocabulary, [](std::string_view text) { return text == kStrayWord; });
}

}  // namespace termwise::hiero
