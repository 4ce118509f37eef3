#include "hiero/rule_cache.h"

#include <algorithm>

namespace termwise::hiero {
namespace {
constexpr size_t kCacheBytes = size_t{64} << 20;
constexpr size_t kCachePatterns = size_t{1} << 20;
}  // namespace

RuleCache::RuleCache(const Models& models, const Features& weights)
    : models_(models),
      scorer_(models.language_models(), models.target_lm_words(), weights),
      extractor_(models.grammar().bitext()),
      root_{Pattern::empty(models.grammar().shape())} {}

void RuleCache::start(const Input& input) {
  if (arena_.bytes() > kCacheBytes || patterns_.size() > kCachePatterns) {
    patterns_.clear();
    arena_.clear();
  }
  scorer_.clear_local_words();
  learn_local_words(input);
}

void RuleCache::learn_local_words(const Input& input) {
  while (scorer_.local_words() < input.local_words.size())
    scorer_.add_local_word(input.local_words[scorer_.local_words()].model_word);
}

const PatternRules* RuleCache::extend(const PatternRules& shorter, WordId word, bool gap) {
  if (word == kUnknownWord) return nullptr;
  const auto [entry, is_new] = patterns_.try_emplace(shorter.pattern.extended_key(word, gap));
  if (is_new) entry->second = load(shorter, word, gap);
  return entry->second;
}

const PatternRules* RuleCache::load(const PatternRules& shorter, WordId word, bool gap) {
  const Grammar& grammar = models_.grammar();
  PatternRules result{shorter.pattern.extended(word, gap)};
  std::optional<RuleSet> set = shorter.frequent ? grammar.stored(result.pattern.key) : std::nullopt;
  if (!set) {
    found_.clear();
    if (shorter.frequent) grammar.search(result.pattern, found_);
    for (const Occurrence at : shorter.occurrences) {
      extend_right(grammar.bitext(), at, gap, [&](WordId next, Occurrence longer) {
        if (next == word) found_.push_back(longer);
      });
    }
    if (found_.empty()) return nullptr;
    result.frequent = false;
    result.occurrences = arena_.copy<Occurrence>(found_);
    set = extractor_.extract(result.pattern, found_);
    const size_t symbols = set->rules.empty() ? 0 : set->rules.back().first_symbol + set->rules.back().length;
    set = {arena_.copy(set->rules), set->sizes, arena_.copy<Symbol>({set->symbols, symbols}).data()};
  }
  options_.clear();
  for (const Rule& rule : set->rules)
    options_.push_back(scorer_.option(rule.target(set->symbols), &rule, nullptr));
  std::span<Option> rest = arena_.copy<Option>(options_);
  for (size_t edges = 0; edges < result.options.size(); ++edges) {
    const std::span<Option> options = rest.first(set->sizes[edges]);
    std::ranges::sort(options, [](const Option& a, const Option& b) {
      return a.estimate != b.estimate ? a.estimate > b.estimate : a.rule < b.rule;
    });
    result.options[edges] = options;
    rest = rest.subspan(options.size());
  }
  return arena_.copy<PatternRules>({&result, 1}).data();
}

}  // namespace termwise::hiero
