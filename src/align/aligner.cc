// The order in which each method trains its models.
#include "align/aligner.h"

#include "align/diagonal.h"
#include "align/hmm.h"
#include "align/itg.h"
#include "align/model4_training.h"
#include "align/scfg.h"
#include "text/unicode.h"

namespace termwise::align {
namespace {

constexpr int kDiagonalIterations = 5;
constexpr int kStartIterations = 3;
constexpr int kHmmIterations = 4;

Distortions diagonals(double tension, float unlinked_prior) {
  return {std::make_unique<Diagonal>(tension, unlinked_prior),
          std::make_unique<Diagonal>(tension, unlinked_prior)};
}

Distortions train_diagonal(Trainer& trainer) {
  constexpr float kSparsity = 0.01F;
  Distortions models = diagonals(4, 0.25F);
  for (int i = 0; i < kDiagonalIterations; ++i)
    trainer.iterate(models, {.learn_distortion = i > 0, .sparsity = kSparsity});
  return models;
}

Distortions train_hmm(Trainer& trainer) {
  constexpr float kUnlinked = 0.1F;
  const Distortions start = diagonals(2, kUnlinked);
  for (int i = 0; i < kStartIterations; ++i) trainer.iterate(start, {.agreeing = i > 0});
  Distortions hmms = {std::make_unique<Hmm>(trainer.source(), kUnlinked),
                      std::make_unique<Hmm>(trainer.target(), kUnlinked)};
  for (int i = 0; i < kHmmIterations; ++i)
    trainer.iterate(hmms, {.agreeing = true, .learn_distortion = true});
  return hmms;
}

template <class Model>
Rows<Link> align_by_sampling(const Text& source, const Text& target, const Options& options,
                             const Progress& progress) {
  constexpr double kStartingShare = 0.05;
  const Progress starting = part_of(progress, 0, kStartingShare);
  Trainer trainer(source, target, kDiagonalIterations + 2, starting);
  const Distortions models = train_diagonal(trainer);
  const Rows<Link> start = trainer.decode(models, false, Symmetrization::kIntersection);
  const Rows<Link> unsampled = trainer.decode(models, false, Symmetrization::kGrowDiagFinalAnd);
  Model model(unigram_probabilities(source, target));
  Random random(options.seed);
  return sample_links(model, trainer, start, unsampled, options.sweeps.value_or(Model::kSweeps), random,
                      part_of(progress, kStartingShare, 1));
}

Rows<Link> align_folded(const Text& source, const Text& target, const Options& options,
                        const Progress& progress) {
  switch (options.method) {
    case Aligner::kDiagonal: {
      Trainer trainer(source, target, kDiagonalIterations + 1, progress);
      return trainer.decode(train_diagonal(trainer), false, options.symmetrization);
    }
    case Aligner::kHmm: {
      Trainer trainer(source, target, kStartIterations + kHmmIterations + 1, progress);
      return trainer.decode(train_hmm(trainer), true, options.symmetrization);
    }
    case Aligner::kIbm4: {
      Trainer trainer(source, target, kStartIterations + kHmmIterations + kModel4Passes, progress);
      return align_with_model4(trainer, train_hmm(trainer), options.symmetrization);
    }
    case Aligner::kItg:
      return align_by_sampling<Itg>(source, target, options, progress);
    case Aligner::kScfg:
      return align_by_sampling<Scfg>(source, target, options, progress);
  }
  return {};
}

}  // namespace

Rows<Link> align(const Text& source, const Text& target, const Options& options, const Progress& progress) {
  const auto caseless = [](const std::string& word) { return fold(word); };
  return align_folded(source.mapped(caseless), target.mapped(caseless), options, progress);
}

}  // namespace termwise::align
