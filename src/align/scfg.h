// The Pitman-Yor synchronous grammar of Levenberg, Dyer and Blunsom (2012): one restaurant whose dishes are
// whole rules, with any number of gaps.
//
// A pair starts as one flat rule over its linked words. Going from long source spans to short, the sampler
// chooses between one merged rule and a parent with a child at that span, for each target span that fits.
#pragma once

#include "align/scfg_base.h"

namespace termwise::align {

class Scfg : public Sampler {
 public:
  static constexpr int kSweeps = 10;

  explicit Scfg(Unigrams unigrams, bayes::PitmanYor prior = {});
  Scfg(const Scfg&) = delete;
  Scfg& operator=(const Scfg&) = delete;

  void add(const Trellises& pair, std::span<const Link> links, Random& random) override;
  void resample(size_t number, const Trellises& pair, Random& random) override;
  void resample_priors(Random& random) override;
  void vote(size_t number, const Trellises& pair, std::span<float> votes) override;

  const std::vector<Box>& derivation(size_t number) const { return derivations_[number]; }

 private:
  struct Draw {
    bayes::Dish dish;
    double log_base;
  };
  // The merged rule, or a parent and a child.
  struct Choice {
    std::optional<scfg::Cut> cut;
    boost::container::static_vector<Draw, 2> draws;
    double log_weight = 0;
  };

  Draw draw_of(const scfg::Rule& rule, const Trellises& pair) const;
  double log_probability(const Draw& draw) const;
  void list_cuts(uint8_t begin, uint8_t end);
  void resample_site(scfg::Tree::Site site, size_t begin, size_t end, const Trellises& pair, Random& random);

  scfg::Base base_;
  bayes::PitmanYor prior_;
  bayes::Restaurant rules_{prior_};
  std::vector<std::vector<Box>> derivations_;
  bayes::Journal journal_;
  scfg::Tree tree_;
  scfg::Rule whole_;
  std::vector<Choice> choices_;
  std::vector<double> weights_;
};

}  // namespace termwise::align
