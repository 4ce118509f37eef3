#include "align/scfg_base.h"

#include <algorithm>

#include "bayes/product.h"

namespace termwise::align::scfg {
namespace {

using Positions = boost::container::static_vector<uint8_t, Sampler::kLongestPair>;

Positions words_of(const Items& items) {
  Positions positions;
  for (const Item item : items) {
    if (item.is_word()) positions.push_back(item.begin);
  }
  return positions;
}

// The sum of an output's translation probabilities from some states and from the empty word.
float total(const Trellis& trellis, size_t output, const Positions& states) {
  float sum = trellis.unlinked[output];
  for (const uint8_t state : states) sum += trellis.row(output)[state];
  return sum;
}

double model1(const Trellis& trellis, std::span<const float> unigrams, const Positions& states,
              const Positions& outputs) {
  bayes::Product probability;
  for (const uint8_t state : states) probability *= unigrams[trellis.states[state]];
  const double uniform = 1 / static_cast<double>(states.size() + 1);
  for (const uint8_t output : outputs) probability *= total(trellis, output, states) * uniform;
  return probability.log();
}

double log_factorial(size_t n) {
  bayes::Product product;
  for (; n > 1; --n) product *= static_cast<double>(n);
  return product.log();
}

double log_poisson(size_t n, double mean) {
  return static_cast<double>(n) * std::log(mean) - mean - log_factorial(n);
}

}  // namespace

Base::Base(Unigrams unigrams) : unigrams_(std::move(unigrams)) {
  for (size_t words = 0; words <= Sampler::kLongestPair; ++words) {
    for (size_t other = 0; other <= Sampler::kLongestPair; ++other) {
      const double chance = std::pow(kWordChance, std::max<size_t>(words + other, 1));
      source_shape_[words][other] = log_poisson(words + other, kMeanLength) +
                                    static_cast<double>(words) * std::log(chance) +
                                    static_cast<double>(other) * std::log1p(-chance);
      target_length_[words][other] = log_poisson(other, static_cast<double>(words) + kExtraWords);
      target_order_[words][other] = log_factorial(words) - log_factorial(words + other);
    }
  }
}

double Base::log_probability(const Rule& rule, const Trellises& pair) const {
  const Positions source = words_of(rule.source);
  const Positions target = words_of(rule.target);
  const size_t gaps = rule.source.size() - source.size();
  const double shape = source_shape_[source.size()][gaps] + target_length_[source.size()][target.size()] +
                       target_order_[target.size()][gaps];
  if (source.empty() && target.empty()) return shape;
  const auto [low, high] = std::minmax({model1(pair[kForward], unigrams_[0], source, target),
                                        model1(pair[kBackward], unigrams_[1], target, source)});
  return shape + high + std::log((1 + std::exp(low - high)) / 2);
}

bayes::Dish dish_of(const Rule& rule, const Trellises& pair) {
  std::array<uint8_t, Item::kWord> rank;  // of each child on the source side
  uint8_t gaps = 0;
  uint64_t hash = uint64_t{rule.source.size()} << 32;
  for (const Item item : rule.source) {
    if (!item.is_word()) rank[item.child] = gaps++;
    hash = extend_hash(hash, item.is_word() ? pair[kForward].states[item.begin] : kUnknownWord);
  }
  for (const Item item : rule.target)
    hash = extend_hash(hash,
                       item.is_word() ? pair[kBackward].states[item.begin] : UINT32_MAX - rank[item.child]);
  return hash;
}

void vote_within(const Rule& rule, const Trellises& pair, std::span<float> votes) {
  const auto& [forward, backward] = pair;
  const Positions source = words_of(rule.source);
  const Positions target = words_of(rule.target);
  for (const uint8_t j : target) {
    const float half = 0.5F / total(forward, j, source);
    for (const uint8_t i : source) votes[i * forward.outputs + j] += forward.row(j)[i] * half;
  }
  for (const uint8_t i : source) {
    const float half = 0.5F / total(backward, i, target);
    for (const uint8_t j : target) votes[i * forward.outputs + j] += backward.row(i)[j] * half;
  }
}

}  // namespace termwise::align::scfg
