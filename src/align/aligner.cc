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

// With only their own words, and without case.
Text folded(const Text& text, size_t begin, size_t end) {
  Text result;
  std::vector<std::optional<WordId>> new_ids(text.vocabulary.size());
  std::vector<WordId> ids;
  for (size_t s = begin; s < end; ++s) {
    ids.clear();
    for (const WordId word : text.sentences[s]) {
      std::optional<WordId>& id = new_ids[word];
      if (!id) id = result.vocabulary.add(fold(text.vocabulary[word]));
      ids.push_back(*id);
    }
    result.sentences.add(ids);
  }
  return result;
}

}  // namespace

Rows<Link> align(const Text& source, const Text& target, const Options& options, const Progress& progress) {
  const auto cells_of = [&](size_t s) { return source.sentences[s].size() * target.sentences[s].size(); };
  const size_t pairs = source.sentences.size();
  size_t total = 0;
  for (size_t s = 0; s < pairs; ++s) total += cells_of(s);
  const size_t parts = total / options.most_cells + 1;
  Rows<Link> links;
  for (size_t part = 0, cells = 0; part < parts; ++part) {
    const size_t begin = links.size();
    size_t end = begin;
    while (end < pairs && (cells < total / parts * (part + 1) || part + 1 == parts)) cells += cells_of(end++);
    const Rows<Link> own = align_folded(folded(source, begin, end), folded(target, begin, end), options,
                                        part_of(progress, 1.0 * part / parts, (part + 1.0) / parts));
    for (size_t s = 0; s < own.size(); ++s) links.add(own[s]);
  }
  return links;
}

}  // namespace termwise::align
