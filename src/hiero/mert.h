// Minimum error rate training on hypergraphs (Och, 2003; Kumar et al., 2009).
#pragma once

#include "base/parallel.h"
#include "base/random.h"
#include "hiero/envelope.h"
#include "metrics/bleu.h"

namespace termwise::hiero {

// One sentence of the tuning set. The graphs' words are numbered as the references' are.
struct TuningSentence {
  BleuReferences references;
  std::vector<Hypergraph> graphs;  // one from each decoding so far
};

// What tuning maximises: corpus BLEU, less a cost for leaving the prior weights.
struct Objective {
  std::vector<TuningSentence> sentences;
  Features prior{};
  std::vector<Feature> fixed;  // their weights do not move
  // The brevity penalty takes the references to be this much longer than they are.
  double length_factor = 1;

  double bleu(BleuCounts counts) const;
  // In BLEU points. The fewer the sentences, the higher it is.
  double cost(const Features& weights) const;
};

// Corpus BLEU along a line, for x from -1 to 1.
struct ErrorSurface {
  struct Step {
    double begin;
    double bleu;
  };
  std::vector<Step> steps;

  static ErrorSurface along(const Objective& objective, const Features& weights, const Features& direction);
};

// A sweep makes one bounded line search along each feature, and some along random directions, each on a
// smoothed error surface. With few sentences, several sweeps are averaged. The first language model's weight
// sets the scale, and stays as it is.
Features optimize(const Objective& objective, const Features& start, Random& random,
                  const Progress& progress = no_progress);

}  // namespace termwise::hiero
