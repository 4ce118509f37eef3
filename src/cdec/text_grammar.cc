#include "cdec/text_grammar.h"

#include "base/fail.h"
#include "base/strings.h"

namespace termwise::cdec {
namespace {

using hiero::Symbol;

struct NonTerminal {
  std::string_view label;
  std::optional<size_t> number;
};

// [X] or [X,1] in a source side; [1] or [X,1] in a target side.
std::optional<NonTerminal> as_non_terminal(std::string_view word, bool in_source, const LineReader& file) {
  if (word.size() < 3 || !word.starts_with('[') || word.find_first_of("[]", 1) != word.size() - 1)
    return std::nullopt;
  const std::vector<std::string_view> parts = split(word.substr(1, word.size() - 2), ",");
  const std::optional<size_t> number =
      parts.size() == 1 && in_source ? std::nullopt : parse_number<size_t>(parts.back());
  if (parts.size() > 2 || parts[0].empty() || (!number && (parts.size() > 1 || !in_source)))
    return std::nullopt;
  const NonTerminal found{parts.size() == 1 && !in_source ? "X" : parts[0], number};
  if (found.label != "X") fail("{}: the only non-terminal is [X], not [{}]", file.place(), found.label);
  return found;
}

void check_links(std::string_view links, const LineReader& file) {
  for (const std::string_view link : split_words(links)) {
    const std::vector<std::string_view> ends = split(link, "-");
    if (ends.size() != 2 || !parse_number<size_t>(ends[0]) || !parse_number<size_t>(ends[1]))
      fail("{}: expected a word link such as 0-1, not \"{}\"", file.place(), link);
  }
}

}  // namespace

TextGrammar::TextGrammar(const Path& path, const Weights& weights) {
  for (LineReader file(path); const auto line = file.next();) {
    std::vector<std::string_view> fields = split_fields(*line);
    if (fields.size() == 1 && fields[0].empty()) continue;
    if (fields.size() < 3 || fields.size() > 5 || fields[1].empty())
      fail("{}: expected \"[X] ||| source ||| target ||| features\"", file.place());
    if (fields[0] != "[X]")
      fail("{}: a rule starts with [X], not \"{}\"; the glue rules are built in", file.place(), fields[0]);
    fields.resize(5);
    check_links(fields[4], file);
    add(fields, file, weights);
    if (words_.size() > hiero::kMostTargetWords)
      fail("{}: the grammar is past the limit of {} different words", file.place(), hiero::kMostTargetWords);
  }
}

void TextGrammar::add(std::span<const std::string_view> fields, const LineReader& file,
                      const Weights& weights) {
  Node node = kRoot;
  size_t gaps = 0;
  const std::vector<std::string_view> source = split_words(fields[1]);
  for (const std::string_view word : source) {
    const std::optional<NonTerminal> gap = as_non_terminal(word, true, file);
    if (gap && ++gaps != gap->number.value_or(gaps))
      fail("{}: the source's non-terminals are not numbered 1, 2", file.place());
    if (gaps > hiero::kMostGaps)
      fail("{}: a rule has at most {} non-terminals", file.place(), hiero::kMostGaps);
    node =
        trie_.try_emplace({node, gap ? Symbol::kFirstGap : words_.add(word)}, trie_.size() + 1).first->second;
  }
  if (source.size() == 1 && gaps == 1)
    fail("{}: a source side that is only a non-terminal could apply for ever", file.place());
  std::vector<Symbol> target;
  std::array<int, hiero::kMostGaps> uses{};
  for (const std::string_view word : split_words(fields[2])) {
    const std::optional<NonTerminal> gap = as_non_terminal(word, false, file);
    const size_t index = gap ? gap->number.value_or(0) - 1 : 0;
    if (gap && (index >= gaps || ++uses[index] > 1))
      fail("{}: {} is not in the source, or is used twice", file.place(), word);
    target.push_back(gap ? Symbol::gap(index) : Symbol::of(words_.add(word)));
  }
  if (std::cmp_less(std::ranges::count(uses, 1), gaps))
    fail("{}: the target lacks a non-terminal of the source", file.place());
  const NamedFeatures features = parse_features(fields[3], file);
  std::vector<std::pair<WordId, float>> numbered;
  for (const auto& [name, value] : features) numbered.emplace_back(words_.add(name), value);
  rules_.resize(trie_.size() + 1);
  rules_[node].push_back(static_cast<uint32_t>(scores_.size()));
  targets_.add(target);
  features_.add(numbered);
  scores_.push_back(dot(weights, features));
}

TextGrammar::Node TextGrammar::after(Node node, WordId symbol) const {
  const auto found = trie_.find({node, symbol});
  return found == trie_.end() ? kRoot : found->second;
}

TextGrammar::Node TextGrammar::after_word(Node node, std::string_view word) const {
  const WordId id = words_.find(word);
  return id == kUnknownWord && word != words_[id] ? kRoot : after(node, id);
}

NamedFeatures TextGrammar::features(uint32_t rule) const {
  NamedFeatures features;
  for (const auto& [name, value] : features_[rule]) features.emplace_back(words_[name], value);
  return features;
}

}  // namespace termwise::cdec
