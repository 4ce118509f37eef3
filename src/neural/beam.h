// Beam search for one sentence, with demands. Hypotheses that have written different amounts of what is
// demanded do not crowd each other out, as in dynamic beam allocation (Post and Vilar, 2018).
#pragma once

#include "neural/annotation.h"
#include "neural/demand.h"
#include "neural/loops.h"
#include "neural/predictions.h"

namespace termwise::neural {

constexpr size_t kMostDemands = 64;

struct Goal {
  std::vector<Demand> demands;
  size_t beam = 1;
};

struct Task {
  Source source;            // with its prompt and its end
  size_t prompt = 0;        // its length
  std::vector<Goal> goals;  // searched side by side, each as if it were alone; the first is the widest
  size_t n_best = 1;
  // A translation's score is its log-probability over its length to this power.
  double length_penalty = 1;
  // In pieces, without the end. What is demanded may go past the longest.
  size_t shortest = 1;
  size_t longest = 0;
  LoopGuard guard;
  bool wants_links = false;
};

struct Output {
  Pieces pieces;
  std::vector<Span> places;  // of each demand, in pieces
  float log_probability = 0;
  double score = 0;
  // If links are wanted: how much the model looked at each source piece for each of these.
  std::vector<std::vector<float>> looks;
};

struct Result {
  std::vector<Output> outputs;  // the best first; each meets every demand
  uint64_t refused = 0;         // without outputs: the demands that were over their budgets, as bits
};

class Beam {
 public:
  // The arguments must outlive it. The search starts from the first row of a frontier.
  Beam(const Task& task, const Goal& goal, PieceId end, const Subwords& subwords);

  // Notes in each prefix the pieces that advance() may look up, besides the best.
  void ask(const Frontier& now) const;
  // The predictions for `now` start at row `first`. Adds to `next` what it needs predicted; nothing once the
  // search is over.
  void advance(const Predictions& predictions, size_t first, const Frontier& now, Frontier& next);
  Result take_result() { return {std::move(outputs_), refused_ != 0 ? refused_ : budgeted_}; }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  // How far a hypothesis is with the demands.
  struct State {
    uint64_t met = 0;
    uint32_t demand = kNone;  // that the last piece belongs to
    uint32_t node = 0;
    uint32_t progress = 0;  // in pieces
    float spent = 0;        // of that demand's budget
  };
  struct Hypothesis : Output {
    State state;
    size_t row = 0;
  };
  struct Candidate {
    size_t parent;
    PieceId piece;
    float log_probability;
    State state;
    bool starts_demand = false;
  };

  void expand(size_t parent, const Predictions& predictions, size_t row, const Prefix& prefix);
  void follow(size_t parent, uint32_t demand, uint32_t node, const Predictions& predictions, size_t row);
  void start_demands(size_t parent, const Predictions& predictions, size_t row, const Prefix& prefix);
  bool looks_at(const Prefix& prefix, Span source) const;
  bool may_write(Hypothesis& hypothesis, PieceId piece) const;
  bool may_start(const State& state, uint32_t demand) const;
  bool is_inside(const State& state) const;
  void select();
  void finish(const Candidate& candidate, const Frontier& now);
  double score(float log_probability) const;

  const Task& task_;
  const Goal& goal_;
  const Subwords& subwords_;
  PieceId end_;
  uint64_t all_met_;
  uint64_t budgeted_ = 0;
  uint64_t refused_ = 0;
  int64_t given_up_at_ = -1;  // the most progress with which the model wanted to end too soon
  size_t length_ = 0;
  std::vector<Hypothesis> live_;
  std::vector<Candidate> candidates_;
  std::vector<Output> outputs_;
};

}  // namespace termwise::neural
