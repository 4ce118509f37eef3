// Cube pruning (Chiang, 2007): adds the language models to a parse, keeping the best hypotheses of each span.
#pragma once

#include "hiero/chart.h"
#include "hiero/hypergraph.h"
#include "lm/fragment.h"

namespace termwise::hiero {

struct Beam {
  static constexpr size_t kDefaultPops = 30;

  size_t pops = kDefaultPops;  // for each span
  float width = 0;             // a span's search also stops this far below its best score

  // A wider search for more pops.
  static Beam of(size_t pops);
};

// For one thread at a time.
class CubePruner {
 public:
  // The scorer must outlive it.
  explicit CubePruner(const OptionScorer& scorer);

  // The best derivation, and the `more_edges` edges that lie on the best other ones.
  Hypergraph search(const Chart& chart, Beam beam, size_t more_edges);

 private:
  using LmScores = std::array<float, kMostLanguageModels>;
  using Tails = std::array<uint32_t, kMostGaps>;

  // Hypotheses that the language models cannot tell apart are one, with several steps that lead to it.
  struct Hypothesis {
    float score;
    uint32_t best_step;
  };
  struct Step {
    const Option* option;
    uint32_t head;
    Tails tails;
    uint32_t arity;
    float score;  // with the tails' scores
    float lattice_score;
    Origin origin;
    LmScores lm_scores;
  };
  struct Ranked {
    float score;
    uint32_t hypothesis;
  };
  // A stretch of `ranked_`.
  struct Cell {
    uint32_t begin = 0;
    uint32_t size = 0;
  };
  // A point in the cube of one application.
  struct Corner {
    float estimate;
    uint32_t application;
    std::array<uint16_t, 1 + kMostGaps> ranks;  // of the option and of each gap's hypothesis
    bool operator<(const Corner& other) const { return estimate < other.estimate; }
  };

  Cell cube_prune(std::span<const Application> applications, Beam beam);
  void add_step(const Application& application, const Corner& corner);
  Hypergraph extract(Cell goal, size_t more_edges) const;

  const OptionScorer& scorer_;
  Features weights_;
  size_t lm_count_;
  std::array<Option, 2> glue_;  // S -> X, and S -> S X

  std::vector<Cell> cells_;  // the chart's, then one for each prefix of the lattice
  std::vector<Ranked> ranked_;
  std::vector<Hypothesis> hypotheses_;
  std::vector<lm::Fragment> fragments_;  // lm_count_ for each hypothesis
  std::vector<Step> steps_;
  std::vector<Corner> heap_;
  std::vector<uint64_t> states_;  // of the hypotheses of the cell being filled
};

}  // namespace termwise::hiero
