// The base distribution over synchronous rules of Levenberg, Dyer and Blunsom (2012).
//
// The source side's length is Poisson. Each of its symbols is a word with a probability that shrinks with
// that length. The number of target words is Poisson around the number of source words, the non-terminals are
// placed among them uniformly, and the words have the mean of Model 1's probabilities in the two directions.
#pragma once

#include "align/scfg_tree.h"
#include "bayes/restaurant.h"

namespace termwise::align::scfg {

class Base {
 public:
  static constexpr double kMeanLength = 1;
  // To the power of the source side's length, the probability that a symbol is a word.
  static constexpr double kWordChance = 0.8;
  // Added to the mean number of target words, so that they can appear in a rule without source words.
  static constexpr double kExtraWords = 0.5;

  explicit Base(Unigrams unigrams);

  double log_probability(const Rule& rule, const Trellises& pair) const;

 private:
  using Table = std::array<std::array<double, Sampler::kLongestPair + 1>, Sampler::kLongestPair + 1>;

  Unigrams unigrams_;
  // Logarithms.
  Table source_shape_{};   // [words][non-terminals]
  Table target_length_{};  // [source words][target words]
  Table target_order_{};   // [target words][non-terminals]
};

// Equal for rules with the same words and the same order of non-terminals.
bayes::Dish dish_of(const Rule& rule, const Trellises& pair);

// Adds Model 1's posterior of each link among the rule's words, as the mean of the two directions.
void vote_within(const Rule& rule, const Trellises& pair, std::span<float> votes);

}  // namespace termwise::align::scfg
