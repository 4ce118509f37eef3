#include "cdec/text_parser.h"

#include <algorithm>
#include <numbers>

namespace termwise::cdec {
namespace {

using hiero::Symbol;

// The search numbers a source side's rules in 16 bits.
constexpr size_t kMostOptions = 60000;

}  // namespace

TextParser::TextParser(const WordLattice& lattice, bool explicit_markers, const Weights& weights,
                       hiero::OptionScorer& scorer, uint32_t longest_span)
    : lattice_(lattice), explicit_markers_(explicit_markers), weights_(weights), scorer_(scorer) {
  measure(longest_span);
  scorer_.clear_local_words();
  for (uint32_t node = 0; node < lattice.size(); ++node) {
    for (const WordArc& arc : lattice[node])
      apply(sorted({{nullptr, 0, {local_word(arc.word)}}}), {TextGrammar::kRoot, node, arc.to, {}, {&arc}});
  }
}

void TextParser::measure(uint32_t longest_span) {
  const auto last = static_cast<uint32_t>(lattice_.size());
  const uint32_t margin = explicit_markers_ ? 0 : 1;
  std::vector<uint32_t> reach(last + 1, last);
  may_span_.resize(last + 1);
  for (uint32_t begin = 0; begin < last; ++begin) {
    std::vector<uint32_t> distances(last + 1 - begin, longest_span + 1);
    distances[0] = 0;
    for (uint32_t node = begin; node < last; ++node) {
      for (const WordArc& arc : lattice_[node])
        distances[arc.to - begin] = std::min(distances[arc.to - begin], distances[node - begin] + 1);
    }
    for (uint32_t end = begin; end <= last; ++end) {
      if (distances[end - begin] <= longest_span) reach[begin] = end;
      may_span_[begin].push_back(distances[end - begin] <= longest_span && begin >= margin &&
                                 end + margin <= last);
    }
  }
  chart_.reset(std::move(reach));
}

Symbol TextParser::local_word(std::string_view word) {
  const WordId id = words_.add(word);
  while (scorer_.local_words() < words_.size())
    scorer_.add_local_word(words_[static_cast<WordId>(scorer_.local_words())]);
  return Symbol::of(id);
}

// The features that follow from a rule's target words.
NamedFeatures TextParser::word_features(const LocalRule& rule) const {
  const auto is_marker = [](Symbol symbol) {
    return symbol.word == kSentenceBegin || symbol.word == kSentenceEnd;
  };
  if (rule.grammar == nullptr && !explicit_markers_ && is_marker(rule.target[0])) return {};
  NamedFeatures features{
      {"WordPenalty",
       -static_cast<double>(std::ranges::count(rule.target, false, &Symbol::is_gap)) / std::numbers::ln10}};
  if (rule.grammar == nullptr) features.emplace_back("PassThrough", 1);
  for (size_t m = 0; m < scorer_.models().size(); ++m) {
    const auto unknown = std::ranges::count_if(rule.target, [&](Symbol symbol) {
      return !symbol.is_gap() && scorer_.lm_word(m, symbol) == kUnknownWord;
    });
    if (unknown > 0)
      features.emplace_back(std::string(hiero::kFeatureNames[hiero::kLanguageModel + m]) + "_OOV", unknown);
  }
  return features;
}

const TextParser::Rules& TextParser::sorted(std::vector<LocalRule> rules) {
  std::vector<std::pair<hiero::Option, const LocalRule*>> scored;
  for (LocalRule& given : rules) {
    LocalRule& rule = local_rules_.emplace_back(std::move(given));
    rule.score[kRuleScore] =
        static_cast<float>(dot(weights_, word_features(rule)) +
                           (rule.grammar == nullptr ? 0 : rule.grammar->score(rule.number)));
    scored.emplace_back(scorer_.option(rule.target, nullptr, &rule.score), &rule);
  }
  std::ranges::stable_sort(scored, std::greater(), [](const auto& item) { return item.first.estimate; });
  Rules& list = lists_.emplace_back();
  for (const auto& [option, rule] : std::span(scored).first(std::min(scored.size(), kMostOptions))) {
    list.options.push_back(option);
    list.rules.push_back(rule);
  }
  return list;
}

// Leaves out the rules that would move a sentence marker from its end of the translation.
const TextParser::Rules& TextParser::rules_at(const TextGrammar& grammar, const Item& item) {
  const bool opens = !item.gaps.empty() && item.gaps.front().first == 0;
  const bool closes = !item.gaps.empty() && item.gaps.back().second == lattice_.size();
  const Rules*& found = found_[uint64_t{item.node} << 2 | (opens ? 2 : 0) | (closes ? 1 : 0)];
  if (found != nullptr) return *found;
  std::vector<LocalRule> rules;
  for (const uint32_t number : grammar.rules_at(item.node)) {
    const std::span<const Symbol> target = grammar.target(number);
    if (opens && target.front().word != Symbol::gap(0).word) continue;
    if (closes && target.back().word != Symbol::gap(item.gaps.size() - 1).word) continue;
    LocalRule& rule = rules.emplace_back(&grammar, number);
    for (const Symbol symbol : target)
      rule.target.push_back(symbol.is_gap() ? symbol : local_word(grammar.word(symbol)));
  }
  return *(found = &sorted(std::move(rules)));
}

void TextParser::apply(const Rules& rules, const Item& item) {
  hiero::Application application{
      rules.options, {}, static_cast<uint32_t>(item.gaps.size()), 0, static_cast<uint32_t>(uses_.size())};
  for (size_t i = 0; i < item.gaps.size(); ++i)
    application.gaps[i] = chart_.cell(item.gaps[i].first, item.gaps[i].second);
  for (const WordArc* arc : item.arcs)
    application.lattice_score += static_cast<float>(dot(weights_, arc->features));
  chart_.add(item.begin, item.end, application);
  uses_.push_back({&rules, item.arcs});
}

void TextParser::extend(const TextGrammar& grammar, Item& item) {
  if (!grammar.rules_at(item.node).empty() && may_span_[item.begin][item.end - item.begin])
    apply(rules_at(grammar, item), item);
  const TextGrammar::Node node = item.node;
  const uint32_t from = item.end;
  if (from == lattice_.size()) return;
  for (const WordArc& arc : lattice_[from]) {
    item.node = grammar.after_word(node, arc.word);
    item.end = arc.to;
    if (item.node == TextGrammar::kRoot || arc.to > chart_.reach(item.begin)) continue;
    item.arcs.push_back(&arc);
    extend(grammar, item);
    item.arcs.pop_back();
  }
  const TextGrammar::Node after_gap = grammar.after_gap(node);
  for (uint32_t to = from + 1; after_gap != TextGrammar::kRoot && to <= chart_.reach(item.begin); ++to) {
    if (!may_span_[from][to - from]) continue;
    item.node = after_gap;
    item.end = to;
    item.gaps.emplace_back(from, to);
    extend(grammar, item);
    item.gaps.pop_back();
  }
}

void TextParser::add(const TextGrammar& grammar) {
  found_.clear();
  for (uint32_t begin = 0; begin < lattice_.size(); ++begin) {
    Item item{TextGrammar::kRoot, begin, begin};
    extend(grammar, item);
  }
}

NamedFeatures TextParser::features(hiero::Origin origin) const {
  const Use& use = uses_[origin.label];
  const LocalRule& rule = *use.rules->rules[origin.rank];
  NamedFeatures features = word_features(rule);
  if (rule.grammar != nullptr)
    std::ranges::move(rule.grammar->features(rule.number), std::back_inserter(features));
  for (const WordArc* arc : use.arcs) features.append_range(arc->features);
  return features;
}

}  // namespace termwise::cdec
