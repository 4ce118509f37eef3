#include "align/sampler.h"

#include <algorithm>
#include <cmath>

namespace termwise::align {
namespace {

constexpr double kLeastShare = 0.48;
constexpr size_t kPairsPerReport = 256;

// For each word pair of each sampled pair, the share of the samples so far that link it, in fixed point.
class Votes {
 public:
  void add_pair(size_t cells) { begin_.push_back(begin_.back() + cells); }

  void cast(Sampler& sampler, size_t number, const Trellises& pair, int samples) {
    shares_.resize(begin_.back());
    ballot_.assign(begin_[number + 1] - begin_[number], 0);
    sampler.vote(number, pair, ballot_);
    const float scale = kWhole / static_cast<float>(samples);
    for (size_t i = 0; i < ballot_.size(); ++i)
      shares_[begin_[number] + i] += static_cast<uint16_t>(ballot_[i] * scale);
  }

  Links winners(size_t number, size_t target_size) const {
    Links links;
    for (size_t i = 0; i < begin_[number + 1] - begin_[number]; ++i) {
      if (shares_[begin_[number] + i] > kLeastShare * kWhole)
        links.push_back({static_cast<uint16_t>(i / target_size), static_cast<uint16_t>(i % target_size)});
    }
    return links;
  }

 private:
  static constexpr float kWhole = 60000;

  std::vector<size_t> begin_{0};
  std::vector<uint16_t> shares_;
  std::vector<float> ballot_;
};

}  // namespace

Unigrams unigram_probabilities(const Text& source, const Text& target) {
  Unigrams unigrams;
  for (size_t side = 0; const Text* text : {&source, &target}) {
    for (const size_t count : text->word_counts())
      unigrams[side].push_back(static_cast<float>(count) /
                               static_cast<float>(text->sentences.items().size()));
    ++side;
  }
  return unigrams;
}

Rows<Link> sample_links(Sampler& sampler, const Trainer& trainer, const Rows<Link>& start,
                        const Rows<Link>& unsampled, int sweeps, Random& random, const Progress& progress) {
  const Rows<WordId>& target = trainer.target().sentences;
  std::vector<size_t> sampled;
  Votes votes;
  for (size_t s = 0; s < target.size(); ++s) {
    const auto [shorter, longer] = std::minmax({trainer.source().sentences[s].size(), target[s].size()});
    if (shorter == 0 || longer > Sampler::kLongestPair) continue;
    sampled.push_back(s);
    votes.add_pair(shorter * longer);
  }
  const int samples = std::max(1, sweeps - sweeps / 3);
  Trellises pair;
  for (int sweep = 0; sweep <= sweeps; ++sweep) {
    for (size_t number = 0; number < sampled.size(); ++number) {
      if (number % kPairsPerReport == 0)
        progress((sweep + static_cast<double>(number) / static_cast<double>(sampled.size())) / (sweeps + 1));
      trainer.lexicon().load(sampled[number], pair);
      sweep == 0 ? sampler.add(pair, start[sampled[number]], random) : sampler.resample(number, pair, random);
      if (sweep > sweeps - samples) votes.cast(sampler, number, pair, samples);
    }
    sampler.resample_priors(random);
  }
  Rows<Link> links;
  for (size_t s = 0, number = 0; s < target.size(); ++s) {
    if (number < sampled.size() && sampled[number] == s) {
      links.add(votes.winners(number++, target[s].size()));
    } else {
      links.add(unsampled[s]);
    }
  }
  return links;
}

}  // namespace termwise::align
