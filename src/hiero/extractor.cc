#include "hiero/extractor.h"

#include <algorithm>

namespace termwise::hiero {

RuleSet Extractor::extract(const Pattern& pattern, std::span<const Occurrence> occurrences) {
  rules_.clear();
  symbols_.clear();
  RuleSet result;
  const size_t samples = std::min(occurrences.size(), kSamples);
  const auto sample = [&](size_t i) {
    return occurrences[samples < kSamples ? i : i * occurrences.size() / kSamples];
  };
  for (size_t i = 0; i < samples; ++i) __builtin_prefetch(&bitext_.source[sample(i).begin]);
  for (size_t i = 0; i < samples; ++i)
    __builtin_prefetch(bitext_.target.data() + bitext_.source[sample(i).begin].first_link);
  for (const Edges edges : {kNoEdgeGap, kLeftGap, kRightGap, kBothGaps}) {
    if (!pattern.can_have(edges)) continue;
    instances_.clear();
    instance_symbols_.clear();
    for (size_t i = 0; i < samples; ++i) {
      if (Range whole{}; widen(sample(i), edges, whole)) add_instance(sample(i), whole);
    }
    if (instances_.empty() && edges == kNoEdgeGap && pattern.size == 1) {
      for (size_t i = 0; i < samples; ++i) add_word_links(sample(i));
    }
    result.sizes[edges] = keep_best();
  }
  result.rules = rules_;
  result.symbols = symbols_.data();
  return result;
}

// Finds the smallest phrase that is the occurrence with a phrase on each of the given sides.
bool Extractor::widen(Occurrence at, Edges edges, Range& whole) const {
  const uint32_t end = at.end();
  // Bit i: the phrase may end i words after the occurrence.
  const uint32_t ends = (edges & kRightGap) != 0 ? uint32_t{bitext_.source[end].phrases} << 1 : 1;
  const auto starts_at = [&](uint32_t begin) {
    const uint32_t fitting = bitext_.source[begin].phrases >> (end - begin - 1) & ends;
    whole = {begin, end + std::countr_zero(fitting)};
    return fitting != 0 && (whole.end == end || !bitext_.is_marker(whole.end - 1));
  };
  if ((edges & kLeftGap) == 0) return starts_at(at.begin);
  for (uint32_t begin = at.begin - 1; end - begin <= kLongestSpan && !bitext_.is_marker(begin); --begin) {
    if (bitext_.is_phrase(begin, at.begin) && starts_at(begin)) return true;
  }
  return false;
}

Extractor::Range Extractor::image(Range source) const {
  Range target{UINT32_MAX, 0};
  for (const SourceToken& token : bitext_.source.subspan(source.begin, source.end - source.begin)) {
    if (token.links != 0)
      target = {std::min(target.begin, token.first_link), std::max(target.end, token.links_end())};
  }
  return target;
}

void Extractor::add_instance(Occurrence at, Range whole) {
  Rule rule{.first_symbol = static_cast<uint32_t>(instance_symbols_.size())};
  std::array<Range, kMostGaps> gaps{};
  size_t gap_count = 0;
  std::array<const SourceToken*, kMostSymbols> words{};
  size_t word_count = 0;
  Range target{UINT32_MAX, 0};
  const auto cover = [&](Range part) {
    target = {std::min(target.begin, part.begin), std::max(target.end, part.end)};
  };
  uint32_t done = whole.begin;
  for (uint32_t left = at.words; left != 0; left &= left - 1) {
    const uint32_t position = at.begin + std::countr_zero(left);
    if (position > done) cover(gaps[gap_count++] = image({done, position}));
    const SourceToken& token = *(words[word_count++] = &bitext_.source[position]);
    rule.lexical_source += token.lexical_weight;
    if (token.links == 0) {
      ++rule.unlinked;
    } else {
      cover({token.first_link, token.links_end()});
    }
    done = position + 1;
  }
  if (rule.unlinked == word_count) return;
  if (whole.end > done) cover(gaps[gap_count++] = image({done, whole.end}));

  std::array<uint8_t, kLongestSpan> links{};
  for (size_t i = 0; i < word_count; ++i) {
    for (uint32_t left = words[i]->links; left != 0; left &= left - 1) {
      links[words[i]->first_link + std::countr_zero(left) - target.begin] |= 1 << i;
    }
  }
  uint64_t hash = 0;
  for (uint32_t position = target.begin; position < target.end; ++rule.length) {
    const size_t gap = gap_count > 1 && position == gaps[1].begin ? 1 : 0;
    if (gap_count > 0 && position == gaps[gap].begin) {
      instance_symbols_.push_back(Symbol::gap(gap));
      position = gaps[gap].end;
    } else {
      instance_symbols_.push_back(Symbol::of(bitext_.target[position].word, links[position - target.begin]));
      rule.lexical_target += bitext_.target[position++].lexical_weight;
    }
    hash = extend_hash(hash, instance_symbols_.back().word);
  }
  instances_.push_back({hash, rule.lexical_source + rule.lexical_target, rule});
}

// A word that is never a phrase by itself translates to the first word that it is linked to. Without this it
// could only be copied.
void Extractor::add_word_links(Occurrence at) {
  const SourceToken& token = bitext_.source[at.begin];
  if (token.links == 0) return;
  const TargetToken& linked = bitext_.target[token.first_link];
  const Rule rule{
      linked.lexical_weight, token.lexical_weight, static_cast<uint32_t>(instance_symbols_.size()), 1, 1, 1};
  instance_symbols_.push_back(Symbol::of(linked.word, 1));
  instances_.push_back({linked.word, rule.lexical_source + rule.lexical_target, rule});
}

// Counts equal targets. Each takes the links and lexical weights of its best instance.
uint8_t Extractor::keep_best() {
  const auto source_count = static_cast<uint16_t>(instances_.size());
  std::array<uint16_t, 1024> slots;  // one more than an index into the distinct targets
  const size_t mask = std::bit_ceil(2 * instances_.size() + 1) - 1;
  std::fill_n(slots.begin(), mask + 1, 0);
  uint16_t distinct = 0;
  for (const Instance instance : instances_) {
    size_t slot = instance.hash & mask;
    while (slots[slot] != 0 && instances_[slots[slot] - 1].hash != instance.hash) slot = (slot + 1) & mask;
    if (slots[slot] == 0) {
      instances_[distinct] = instance;
      slots[slot] = ++distinct;
      continue;
    }
    Instance& kept = instances_[slots[slot] - 1];
    const auto count = static_cast<uint16_t>(kept.rule.count + 1);
    if (instance.score > kept.score) kept = instance;
    kept.rule.count = count;
  }
  instances_.resize(distinct);
  for (Instance& instance : instances_) instance.rule.source_count = source_count;
  if (instances_.size() > kMostTargets) {
    // Without a language model to hold it back, the reward for words would favour long targets.
    Features weights = untuned_weights(0);
    weights[kWords] = 0;
    for (Instance& instance : instances_) {
      instance.score =
          dot(weights, features_of(instance.rule, instance.rule.target(instance_symbols_.data())));
    }
    std::ranges::partial_sort(
        instances_, instances_.begin() + kMostTargets, std::greater(),
        [](const Instance& instance) { return std::pair(instance.score, instance.hash); });
    instances_.resize(kMostTargets);
  }
  for (const Instance& instance : instances_) {
    const std::span<const Symbol> target = instance.rule.target(instance_symbols_.data());
    rules_.push_back(instance.rule);
    rules_.back().first_symbol = static_cast<uint32_t>(symbols_.size());
    symbols_.append_range(target);
  }
  return static_cast<uint8_t>(instances_.size());
}

}  // namespace termwise::hiero
