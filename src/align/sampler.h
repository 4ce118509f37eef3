// What the two Bayesian aligners share: their interface, and the sweeps over a corpus.
#pragma once

#include "align/em.h"
#include "base/random.h"

namespace termwise::align {

// A span of the source with a span of the target.
struct Box {
  uint8_t source_begin;
  uint8_t source_end;
  uint8_t target_begin;
  uint8_t target_end;

  static Box of(size_t source_begin, size_t source_end, size_t target_begin, size_t target_end) {
    return {static_cast<uint8_t>(source_begin), static_cast<uint8_t>(source_end),
            static_cast<uint8_t>(target_begin), static_cast<uint8_t>(target_end)};
  }
  auto operator<=>(const Box&) const = default;
};

// The relative frequency of each source word, and of each target word.
using Unigrams = std::array<std::vector<float>, 2>;
Unigrams unigram_probabilities(const Text& source, const Text& target);

// Holds a derivation of each pair. A pair comes as trellises of translation probabilities, which never
// change.
class Sampler {
 public:
  // In words, for either side.
  static constexpr size_t kLongestPair = 60;

  virtual ~Sampler() = default;

  // Pairs are numbered as they are added. No word has two links.
  virtual void add(const Trellises& pair, std::span<const Link> links, Random& random) = 0;
  virtual void resample(size_t number, const Trellises& pair, Random& random) = 0;
  virtual void resample_priors(Random& random) = 0;
  // Adds the probability of each link, [source][target], given the present derivation.
  virtual void vote(size_t number, const Trellises& pair, std::span<float> votes) = 0;
};

// The links that most samples after the burn-in have. Pairs that are too long to sample get those of
// `unsampled`.
Rows<Link> sample_links(Sampler& sampler, const Trainer& trainer, const Rows<Link>& start,
                        const Rows<Link>& unsampled, int sweeps, Random& random, const Progress& progress);

}  // namespace termwise::align
