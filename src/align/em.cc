#include "align/em.h"

#include <algorithm>

namespace termwise::align {
namespace {

constexpr size_t kSentencesPerBatch = 128;
// Distortion has few parameters, and this many sentences are enough to learn them.
constexpr size_t kDistortionSample = 30000;

// A higher threshold gives a lower alignment error rate, but fewer links make a worse grammar.
constexpr float kLeastPosterior = 0.3F;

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

Links directed_links(const Trellis& trellis, Direction direction) {
  Links links;
  for (size_t output = 0; output < trellis.outputs; ++output) {
    const int best = trellis.best_state(output);
    if (best < 0) continue;
    const auto state = static_cast<uint16_t>(best);
    const auto word = static_cast<uint16_t>(output);
    links.push_back(direction == kForward ? Link{state, word} : Link{word, state});
  }
  std::ranges::sort(links);
  return links;
}

}  // namespace

Links best_links(const Trellises& posteriors, Symmetrization how) {
  return symmetrize(directed_links(posteriors[kForward], kForward),
                    directed_links(posteriors[kBackward], kBackward), how);
}

void Trainer::iterate(const Distortions& models, const Iteration& how) {
  const size_t size = models[0]->statistics_size();
  const size_t sample_step = source_.sentences.size() / kDistortionSample + 1;
  std::vector<std::vector<double>> statistics(kBatchesPerRound, std::vector<double>(2 * size));
  const auto infer = [&](size_t sentence, size_t batch, Trellises& trellises) {
    const size_t wanted = how.learn_distortion && sentence % sample_step == 0 ? size : 0;
    for (size_t d = 0; d < 2; ++d)
      models[d]->infer(trellises[d], std::span(statistics[batch]).subspan(d * size, wanted));
    if (how.agreeing) agree(trellises);
  };
  iterate(infer, [] {}, how.sparsity);
  for (size_t batch = 1; batch < kBatchesPerRound; ++batch) {
    std::ranges::transform(statistics[0], statistics[batch], statistics[0].begin(), std::plus());
  }
  for (size_t d = 0; how.learn_distortion && d < 2; ++d)
    models[d]->update(std::span(statistics[0]).subspan(d * size, size));
}

void Trainer::iterate(const Visit& infer, const std::function<void()>& end_round, float sparsity) {
  each_pair(
      [&](size_t sentence, size_t batch, Trellises& trellises) {
        infer(sentence, batch, trellises);
        lexicon_.collect(sentence, trellises, counts_[batch]);
      },
      [&] { parallel_invoke({[&] { lexicon_.add(counts_); }, end_round}); });
  lexicon_.update(sparsity);
}

Rows<Link> Trainer::decode(const Distortions& models, bool agreeing, Symmetrization how) {
  std::vector<Links> links(source_.sentences.size());
  each_pair([&](size_t sentence, size_t /*batch*/, Trellises& trellises) {
    for (size_t d = 0; d < 2; ++d) models[d]->infer(trellises[d], {});
    if (agreeing) average(trellises);
    links[sentence] = best_links(trellises, how);
  });
  return Rows<Link>(links);
}

void Trainer::each_pair(const Visit& visit, const std::function<void()>& end_round) {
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

}  // namespace termwise::align
