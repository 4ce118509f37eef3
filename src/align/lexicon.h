// Translation probabilities in both directions, for every pair of words that share a sentence pair.
#pragma once

#include <array>

#include "align/trellis.h"

namespace termwise::align {

// The forward model's states are source words; the backward model's are target words.
enum Direction : uint8_t { kForward, kBackward };
using Trellises = std::array<Trellis, 2>;

// Expected counts from some sentences, sorted into shards so that threads can add them up without locks, in
// an order that does not depend on their number.
struct Counts {
  struct Entry {
    uint32_t pair;
    std::array<float, 2> count;
  };
  static constexpr size_t kShards = 16;
  std::array<std::vector<Entry>, kShards> shards;
};

class Lexicon {
 public:
  // Starts uniform. Both texts must outlive it, and have fewer than 2^32 cells.
  Lexicon(const Text& source, const Text& target);

  // Fills both trellises with the translation probabilities of a sentence pair.
  void load(size_t sentence, Trellises& trellises) const;
  // Notes the trellises' posteriors.
  void collect(size_t sentence, const Trellises& trellises, Counts& counts) const;
  // Adds and clears what collect() noted.
  void add(std::span<Counts> batches);

  // The M step, which clears the counts. `sparsity` is a Dirichlet prior for variational Bayes; 0 gives
  // maximum likelihood.
  void update(float sparsity);

 private:
  void number_pairs();

  const Text& source_;
  const Text& target_;
  // Pairs are numbered by source word. After them comes a pair with the empty word for each source word, then
  // for each target word.
  std::vector<size_t> row_begin_;
  std::vector<WordId> target_of_pair_;
  std::array<size_t, 2> first_unlinked_{};
  std::vector<size_t> first_cell_;
  std::vector<uint32_t> pair_of_cell_;  // for each sentence, [source position][target position]
  std::vector<std::array<float, 2>> probabilities_;
  std::vector<std::array<double, 2>> counts_;
};

}  // namespace termwise::align
