// Expectation maximisation over a parallel text, in both directions at once.
#pragma once

#include <memory>

#include "align/lexicon.h"
#include "align/links.h"
#include "base/parallel.h"

namespace termwise::align {

using Distortions = std::array<std::unique_ptr<Distortion>, 2>;

struct Iteration {
  bool agreeing = false;  // counts the product of the two directions' posteriors
  bool learn_distortion = false;
  float sparsity = 0;  // see Lexicon::update
};

// Combines each output's likeliest state, where that is likelier than no link.
Links best_links(const Trellises& posteriors, Symmetrization how);

class Trainer {
 public:
  static constexpr size_t kBatchesPerRound = 64;
  // Calls with the same batch come from one thread, in order.
  using Visit = std::function<void(size_t sentence, size_t batch, Trellises& trellises)>;

  // All three must outlive it. `passes` is how often the text will be gone through.
  Trainer(const Text& source, const Text& target, int passes, const Progress& progress)
      : source_(source), target_(target), lexicon_(source, target), passes_(passes), progress_(progress) {}

  const Text& source() const { return source_; }
  const Text& target() const { return target_; }
  const Lexicon& lexicon() const { return lexicon_; }

  void iterate(const Distortions& models, const Iteration& how);
  // An iteration in which `infer` turns the trellises into posteriors.
  void iterate(const Visit& infer, const std::function<void()>& end_round, float sparsity);
  Rows<Link> decode(const Distortions& models, bool agreeing, Symmetrization how);

  // Visits the pairs that have two sides, in parallel, and calls end_round() when each batch has had its
  // share.
  void each_pair(const Visit& visit, const std::function<void()>& end_round = [] {});

 private:
  const Text& source_;
  const Text& target_;
  Lexicon lexicon_;
  std::vector<Counts> counts_{kBatchesPerRound};
  Pool<Trellises> workspaces_;
  int passes_;
  int passes_done_ = 0;
  const Progress& progress_;
};

}  // namespace termwise::align
