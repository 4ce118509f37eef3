// The Bayesian ITG aligner of Blunsom and Cohn (2010). The kinds of rule have Dirichlet process priors, and
// the words Pitman-Yor priors whose base is a translation table. A whole derivation is proposed from a sliced
// chart, and accepted by Metropolis-Hastings against the collapsed model.
#pragma once

#include "align/itg_chart.h"
#include "bayes/restaurant.h"

namespace termwise::align {

class Itg : public Sampler {
 public:
  static constexpr int kSweeps = 10;
  static constexpr bayes::PitmanYor kKindPrior{0, 1};

  explicit Itg(Unigrams unigrams, bayes::PitmanYor word_prior = {});
  Itg(const Itg&) = delete;
  Itg& operator=(const Itg&) = delete;

  void add(const Trellises& pair, std::span<const Link> links, Random& random) override;
  void resample(size_t number, const Trellises& pair, Random& random) override;
  void resample_priors(Random& random) override;
  void vote(size_t number, const Trellises& pair, std::span<float> votes) override;

 private:
  struct Draw {
    bayes::Restaurant* restaurant;
    bayes::Dish dish;
    double base;
  };

  Draw kind_draw(itg::Symbol symbol, itg::Kind kind);
  Draw word_draw(itg::Kind kind, size_t i, size_t j, const Trellises& pair);
  std::vector<Draw> draws_of(const itg::Derivation& derivation, const Trellises& pair);
  // Returns the log probability of the draws, each given those before it.
  double seat(std::span<const Draw> draws, Random& random);
  void weigh_rules(const Trellises& pair);

  Unigrams unigrams_;
  // For source words, target words and links.
  std::array<bayes::PitmanYor, 3> word_priors_;
  std::vector<bayes::Restaurant> words_;
  std::vector<bayes::Restaurant> kinds_;  // for each symbol
  std::vector<itg::Derivation> derivations_;
  bayes::Journal journal_;
  itg::RuleWeights weights_;
  itg::Chart chart_;
};

}  // namespace termwise::align
