// Linear interpolation of language models, with the weights that minimise perplexity on held-out text.
#pragma once

#include "base/parallel.h"
#include "lm/model.h"

namespace termwise::lm {

// Its vocabulary is the union of the models'. A model gives nothing to a word that only others know.
class Mixture {
 public:
  // The models must outlive it. The weights start equal.
  explicit Mixture(std::span<const Model> models);

  const std::vector<double>& weights() const { return weights_; }
  // By EM (Jelinek and Mercer, 1980). Words that no model knows say nothing about the weights, and are left
  // out.
  void fit(const Text& held_out);

  // Writes one back-off model with all the models' n-grams. Those have their interpolated probabilities, and
  // the back-off weights make each context sum to 1.
  void write(NgramSink& sink, const Progress& progress = no_progress) const;

 private:
  // In one model's numbers.
  Reversed translated(size_t model, const Reversed& words) const;
  double probability(size_t model, const Reversed& words, size_t n) const;
  double probability(const Reversed& words, size_t n) const;
  void each_ngram(size_t n, const std::function<void(const Reversed&)>& visit) const;
  HashMap<uint64_t, std::pair<double, double>> seen_shares(size_t n) const;

  std::span<const Model> models_;
  std::vector<double> weights_;
  Vocabulary vocabulary_;
  std::vector<std::vector<WordId>> own_ids_;     // for each model, by shared number
  std::vector<std::vector<WordId>> shared_ids_;  // the inverse
};

}  // namespace termwise::lm
