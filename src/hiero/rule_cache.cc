#include "hiero/rule_cache.h"

#include <algorithm>

namespace termwise::hiero {
namespace {
constexpr size_t kCacheBytes = size_t{64} << 20;
constexpr size_t kCachePatterns = size_t{1} << 20;
}  // namespace

RuleCache::RuleCache(const Models& models, const Features& weights)
    : models_(models),
      weights_(weights),
      target_words_(models.target_lm_words()),
      extractor_(models.grammar().bitext()) {}

void RuleCache::start(const Input& input) {
  if (arena_.bytes() > kCacheBytes || patterns_.size() > kCachePatterns) {
    patterns_.clear();
    arena_.clear();
  }
  local_words_.clear();
  learn_local_words(input);
}

void RuleCache::learn_local_words(const Input& input) {
  while (local_words_.size() < input.local_words.size()) {
    local_words_.push_back(models_.lm_words(input.local_words[local_words_.size()].model_word));
  }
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
    finish(options_.emplace_back(set->symbols + rule.first_symbol, rule.length, 0, 0, &rule, nullptr));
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

Option RuleCache::option_for(const Offer& offer) const {
  Option option{offer.target.data(), static_cast<uint32_t>(offer.target.size()), 0, 0, nullptr,
                &offer.features};
  finish(option);
  return option;
}

void RuleCache::finish(Option& option) const {
  option.estimate = option.score = dot(weights_, option.features());
  for (size_t m = 0; m < models_.language_models().size(); ++m) {
    const lm::Model& model = models_.language_models()[m];
    lm::State state;
    for (const Symbol symbol : option.target()) {
      if (symbol.is_gap()) {
        state.length = 0;
      } else if (symbol.word == kSentenceBegin) {
        state = model.sentence_begin();
      } else {
        option.estimate +=
            weights_[kLanguageModel + m] * model.score(state, lm_word(m, symbol)).log_probability;
      }
    }
  }
}

}  // namespace termwise::hiero
