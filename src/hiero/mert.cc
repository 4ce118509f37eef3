#include "hiero/mert.h"

#include <algorithm>
#include <cmath>

namespace termwise::hiero {
namespace {

constexpr size_t kRandomDirections = 6;
// The surface is averaged in this many bins, then smoothed with a Gaussian this many bins wide.
constexpr int kBins = 81;
constexpr double kSmoothing = 5;
// BLEU points, times sentences, for a squared distance of one reach from the prior.
constexpr double kPriorStrength = 20;

// Sweeps are averaged until they have seen this many sentences in all.
constexpr size_t kSentencesPerAverage = 1000;
constexpr size_t kMostSweeps = 8;

// The longest step for each weight. A feature that seldom fires needs a longer one to change anything.
constexpr Features kReach = [] {
  Features reach{};
  reach.fill(0.5F);
  for (const Feature rare : {kPassThrough, kLattice, kUnknown}) reach[rare] = 2;
  for (const Feature large : {kLexicalTarget, kLexicalSource}) reach[large] = 0.3F;
  reach[kLanguageModel] = 0;
  return reach;
}();

double center(int bin) { return (2 * bin + 1.0) / kBins - 1; }

Features moved(Features weights, const Features& direction, double x) {
  for (size_t f = 0; f < kFeatureCount; ++f) weights[f] += static_cast<float>(x) * direction[f];
  return weights;
}

std::array<double, kBins> smoothed(const ErrorSurface& surface) {
  std::array<double, kBins> means{};
  for (size_t s = 0; s < surface.steps.size(); ++s) {
    const double begin = (surface.steps[s].begin + 1) * kBins / 2;
    const double end = s + 1 < surface.steps.size() ? (surface.steps[s + 1].begin + 1) * kBins / 2 : kBins;
    for (int bin = static_cast<int>(begin); bin < end && bin < kBins; ++bin) {
      means[bin] += surface.steps[s].bleu * (std::min<double>(end, bin + 1) - std::max<double>(begin, bin));
    }
  }
  std::array<double, kBins> result{};
  for (int bin = 0; bin < kBins; ++bin) {
    double total = 0;
    for (int other = 0; other < kBins; ++other) {
      const double weight = std::exp(-0.5 * (other - bin) * (other - bin) / (kSmoothing * kSmoothing));
      result[bin] += weight * means[other];
      total += weight;
    }
    result[bin] /= total;
  }
  return result;
}

std::vector<Features> directions(const Objective& objective, const Features& weights, Random& random) {
  Features reach{};  // of the features that occur
  for (const TuningSentence& sentence : objective.sentences) {
    for (const Edge& edge : sentence.graphs.back().nodes.items()) {
      for (size_t f = 0; f < kFeatureCount; ++f) reach[f] = edge.features[f] != 0 ? kReach[f] : reach[f];
    }
  }
  for (const Feature feature : objective.fixed) reach[feature] = 0;
  // Scaling all the other weights is the search along the language model's.
  std::vector<Features> result(1 + kRandomDirections);
  for (size_t f = 0; f < kFeatureCount; ++f) {
    if (reach[f] == 0) continue;
    result[0][f] = 0.4F * weights[f];
    for (size_t i = 1; i <= kRandomDirections; ++i)
      result[i][f] = 0.4F * reach[f] * static_cast<float>(draw_normal(random));
    result.emplace_back()[f] = reach[f];
  }
  shuffle(result, random);
  // The length of the output matters most, and every other step disturbs it.
  Features words{};
  words[kWords] = kReach[kWords];
  result.insert(result.begin(), words);
  result.push_back(words);
  return result;
}

}  // namespace

double Objective::bleu(BleuCounts counts) const {
  counts.reference_length = static_cast<int32_t>(std::lround(counts.reference_length * length_factor));
  return counts.score();
}

double Objective::cost(const Features& weights) const {
  double distance = 0;
  for (size_t f = 0; f < kFeatureCount; ++f)
    distance += kReach[f] > 0 ? std::pow((weights[f] - prior[f]) / kReach[f], 2) : 0;
  return kPriorStrength * distance / static_cast<double>(sentences.size());
}

ErrorSurface ErrorSurface::along(const Objective& objective, const Features& weights,
                                 const Features& direction) {
  const std::span<const TuningSentence> sentences = objective.sentences;
  struct Change {
    double x;
    BleuCounts counts;
  };
  constexpr size_t kBlock = 8;
  std::vector<std::vector<Change>> blocks(sentences.size() / kBlock + 1);
  const Pool<Envelope> envelopes;
  parallel_blocks(sentences.size(), kBlock, [&](size_t begin, size_t end) {
    const auto envelope = envelopes.borrow();
    std::vector<WordId> words;
    for (const TuningSentence& sentence : sentences.subspan(begin, end - begin)) {
      BleuCounts before;
      for (const Envelope::Segment& segment : envelope->compute(sentence.graphs, weights, direction)) {
        words.clear();
        envelope->yield(segment, words);
        BleuCounts change = sentence.references.compare(words);
        change -= before;
        before += change;
        if (change != BleuCounts()) blocks[begin / kBlock].push_back({segment.begin, change});
      }
    }
  });
  std::vector<Change> changes;
  for (const std::vector<Change>& block : blocks) changes.append_range(block);
  std::ranges::sort(changes, {}, &Change::x);
  ErrorSurface surface;
  BleuCounts total;
  for (size_t i = 0; i < changes.size(); ++i) {
    total += changes[i].counts;
    if (i + 1 == changes.size() || changes[i + 1].x > changes[i].x)
      surface.steps.push_back({changes[i].x, objective.bleu(total)});
  }
  return surface;
}

Features optimize(const Objective& objective, const Features& start, Random& random,
                  const Progress& progress) {
  const size_t sweeps = std::clamp<size_t>(kSentencesPerAverage / objective.sentences.size(), 1, kMostSweeps);
  Features average = start;
  for (size_t sweep = 0; sweep < sweeps; ++sweep) {
    Features weights = start;
    const std::vector<Features> lines = directions(objective, weights, random);
    for (size_t i = 0; i < lines.size(); ++i) {
      progress(static_cast<double>(sweep * lines.size() + i) / static_cast<double>(sweeps * lines.size()));
      std::array<double, kBins> gains = smoothed(ErrorSurface::along(objective, weights, lines[i]));
      for (int bin = 0; bin < kBins; ++bin)
        gains[bin] -= objective.cost(moved(weights, lines[i], center(bin)));
      weights =
          moved(weights, lines[i], center(static_cast<int>(std::ranges::max_element(gains) - gains.begin())));
    }
    for (size_t f = 0; f < kFeatureCount; ++f)
      average[f] += (weights[f] - start[f]) / static_cast<float>(sweeps);
  }
  return average;
}

}  // namespace termwise::hiero
