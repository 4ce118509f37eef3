#include "align/aligner.h"

#include <algorithm>
#include <memory>

#include "align/diagonal.h"
#include "align/hmm.h"
#include "align/lexicon.h"
#include "text/unicode.h"

namespace termwise::align {
namespace {

constexpr size_t kSentencesPerBatch = 128;
constexpr size_t kBatchesPerRound = 64;
// Distortion has few parameters, and this many sentences are enough to learn them.
constexpr size_t kDistortionSample = 30000;

// A higher threshold gives a lower alignment error rate, but fewer links make a worse grammar.
constexpr float kLeastPosterior = 0.3F;

struct Iteration {
  bool agreeing = false;
  bool learn_distortion = false;
  float sparsity = 0;
};

using Distortions = std::array<std::unique_ptr<Distortion>, 2>;

// Gives each link the product of its two posteriors, and each word's remainder to the empty word.
void agree(Trellises& trellises) {
  auto& [forward, backward] = trellises;
  for (Trellis& trellis : trellises) std::ranges::fill(trellis.unlinked, 1.0F);
  for (size_t i = 0; i < backward.outputs; ++i) {
    for (size_t j = 0; j < forward.outputs; ++j) {
      const float both = forward.row(j)[i] = backward.row(i)[j] *= forward.row(j)[i];
      forward.unlinked[j] -= both;
      backward.unlinked[i] -= both;
    }
  }
}

// Gives each link the mean of its two posteriors, to be weighed against a fixed threshold.
void average(Trellises& trellises) {
  auto& [forward, backward] = trellises;
  for (Trellis& trellis : trellises) std::ranges::fill(trellis.unlinked, kLeastPosterior);
  for (size_t i = 0; i < backward.outputs; ++i) {
    for (size_t j = 0; j < forward.outputs; ++j) {
      forward.row(j)[i] = backward.row(i)[j] = (forward.row(j)[i] + backward.row(i)[j]) / 2;
    }
  }
}

// Each output's likeliest state, if that is likelier than no link.
Links best_links(const Trellis& trellis, Direction direction) {
  Links links;
  for (size_t output = 0; output < trellis.outputs; ++output) {
    const float* row = trellis.row(output);
    const float* best = std::max_element(row, row + trellis.states.size());
    if (*best <= trellis.unlinked[output]) continue;
    const auto state = static_cast<uint16_t>(best - row);
    const auto word = static_cast<uint16_t>(output);
    links.push_back(direction == kForward ? Link{state, word} : Link{word, state});
  }
  std::ranges::sort(links);
  return links;
}

class Trainer {
 public:
  Trainer(const Text& source, const Text& target, int passes, const Progress& progress)
      : source_(source), target_(target), lexicon_(source, target), passes_(passes), progress_(progress) {}

  // One iteration of EM.
  void iterate(const Distortions& models, const Iteration& how) {
    const size_t size = models[0]->statistics_size();
    const size_t sample_step = source_.sentences.size() / kDistortionSample + 1;
    std::vector<std::vector<double>> statistics(kBatchesPerRound, std::vector<double>(2 * size));
    each_pair(
        [&](size_t sentence, size_t batch, Trellises& trellises) {
          const size_t wanted = how.learn_distortion && sentence % sample_step == 0 ? size : 0;
          for (size_t d = 0; d < 2; ++d)
            models[d]->infer(trellises[d], std::span(statistics[batch]).subspan(d * size, wanted));
          if (how.agreeing) agree(trellises);
          lexicon_.collect(sentence, trellises, counts_[batch]);
        },
        [&] { lexicon_.add(counts_); });
    lexicon_.update(how.sparsity);
    for (size_t batch = 1; batch < kBatchesPerRound; ++batch) {
      std::ranges::transform(statistics[0], statistics[batch], statistics[0].begin(), std::plus());
    }
    for (size_t d = 0; how.learn_distortion && d < 2; ++d)
      models[d]->update(std::span(statistics[0]).subspan(d * size, size));
  }

  Rows<Link> decode(const Distortions& models, bool agreeing, Symmetrization symmetrization) {
    std::vector<Links> links(source_.sentences.size());
    each_pair(
        [&](size_t sentence, size_t /*batch*/, Trellises& trellises) {
          for (size_t d = 0; d < 2; ++d) models[d]->infer(trellises[d], {});
          if (agreeing) average(trellises);
          links[sentence] = symmetrize(best_links(trellises[kForward], kForward),
                                       best_links(trellises[kBackward], kBackward), symmetrization);
        },
        [] {});
    Rows<Link> rows;
    for (const Links& row : links) rows.add(row);
    return rows;
  }

 private:
  // Calls visit(sentence, batch, trellises) in parallel for the pairs with two sides, and end_round() when
  // each batch has had its share.
  template <class Visit, class EndRound>
  void each_pair(const Visit& visit, const EndRound& end_round) {
    const size_t total = source_.sentences.size();
    constexpr size_t kRound = kSentencesPerBatch * kBatchesPerRound;
    for (size_t first = 0; first < total; first += kRound) {
      progress_((passes_done_ + static_cast<double>(first) / static_cast<double>(total)) / passes_);
      parallel_blocks(std::min(kRound, total - first), kSentencesPerBatch, [&](size_t begin, size_t end) {
        const auto trellises = workspaces_.borrow();
        for (size_t s = first + begin; s < first + end; ++s) {
          if (source_.sentences[s].empty() || target_.sentences[s].empty()) continue;
          lexicon_.load(s, *trellises);
          visit(s, begin / kSentencesPerBatch, *trellises);
        }
      });
      end_round();
    }
    ++passes_done_;
  }

  const Text& source_;
  const Text& target_;
  Lexicon lexicon_;
  std::vector<Counts> counts_{kBatchesPerRound};
  Pool<Trellises> workspaces_;
  int passes_;
  int passes_done_ = 0;
  const Progress& progress_;
};

Distortions diagonals(double tension, float unlinked_prior) {
  return {std::make_unique<Diagonal>(tension, unlinked_prior),
          std::make_unique<Diagonal>(tension, unlinked_prior)};
}

Rows<Link> align_diagonal(const Text& source, const Text& target, Symmetrization how,
                          const Progress& progress) {
  constexpr int kIterations = 5;
  constexpr float kSparsity = 0.01F;
  Trainer trainer(source, target, kIterations + 1, progress);
  const Distortions models = diagonals(4, 0.25F);
  for (int i = 0; i < kIterations; ++i)
    trainer.iterate(models, {.learn_distortion = i > 0, .sparsity = kSparsity});
  return trainer.decode(models, false, how);
}

Rows<Link> align_hmm(const Text& source, const Text& target, Symmetrization how, const Progress& progress) {
  constexpr int kStartIterations = 3;
  constexpr int kHmmIterations = 4;
  constexpr float kUnlinked = 0.1F;
  Trainer trainer(source, target, kStartIterations + kHmmIterations + 1, progress);
  const Distortions start = diagonals(2, kUnlinked);
  for (int i = 0; i < kStartIterations; ++i) trainer.iterate(start, {.agreeing = i > 0});
  const Distortions hmms = {std::make_unique<Hmm>(source, kUnlinked),
                            std::make_unique<Hmm>(target, kUnlinked)};
  for (int i = 0; i < kHmmIterations; ++i)
    trainer.iterate(hmms, {.agreeing = true, .learn_distortion = true});
  return trainer.decode(hmms, true, how);
}

}  // namespace

Rows<Link> align(const Text& source, const Text& target, const Options& options, const Progress& progress) {
  const auto caseless = [](const std::string& word) { return fold(word); };
  const auto method = options.method == Method::kDiagonal ? align_diagonal : align_hmm;
  return method(source.mapped(caseless), target.mapped(caseless), options.symmetrization, progress);
}

}  // namespace termwise::align
