#include "hiero/cube_pruner.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace termwise::hiero {
namespace {

constexpr float kDefaultWidth = 3.5F;
constexpr float kLowest = std::numeric_limits<float>::lowest();
constexpr std::array<Symbol, 2> kGlueTarget = {Symbol::gap(0), Symbol::gap(1)};
constexpr Features kNoFeatures{};
constexpr Features kGlueFeatures = [] {
  Features features{};
  features[kGlue] = 1;
  return features;
}();

}  // namespace

Beam Beam::of(size_t pops) {
  return {pops, kDefaultWidth * std::sqrt(static_cast<float>(pops) / kDefaultPops)};
}

CubePruner::CubePruner(const OptionScorer& scorer)
    : scorer_(scorer),
      weights_(scorer.weights()),
      lm_count_(scorer.models().size()),
      glue_{Option{kGlueTarget.data(), 1, 0, 0, nullptr, &kNoFeatures},
            Option{kGlueTarget.data(), 2, weights_[kGlue], weights_[kGlue], nullptr, &kGlueFeatures}} {}

Hypergraph CubePruner::search(const Chart& chart, Beam beam, size_t more_edges) {
  const uint32_t nodes = chart.nodes();
  cells_.assign(chart.cells() + nodes, {});
  ranked_.clear();
  hypotheses_.clear();
  steps_.clear();
  for (uint32_t begin = nodes - 1; begin-- > 0;) {
    for (uint32_t end = begin + 1; end <= chart.reach(begin); ++end) {
      const uint32_t cell = chart.cell(begin, end);
      cells_[cell] = cube_prune(chart.applications(cell), beam);
    }
  }
  std::vector<Application> glue;
  const auto prefix = [&](uint32_t end) { return chart.cells() + end; };
  for (uint32_t end = 1; end < nodes; ++end) {
    glue.clear();
    for (uint32_t middle = end; middle-- > 0 && chart.reach(middle) >= end;) {
      const uint32_t last = chart.cell(middle, end);
      glue.push_back(middle == 0 ? Application{{glue_.data(), 1}, {last}, 1, 0}
                                 : Application{{&glue_[1], 1}, {prefix(middle), last}, 2, 0});
    }
    cells_[prefix(end)] = cube_prune(glue, beam);
  }
  return extract(cells_.back(), more_edges);
}

// The heap is ordered by estimates, and only what is popped meets the language models.
CubePruner::Cell CubePruner::cube_prune(std::span<const Application> applications, Beam beam) {
  const auto estimate = [&](const Application& application, const Corner& corner) {
    if (corner.ranks[0] == application.options.size()) return kLowest;
    float sum =
        application.options[corner.ranks[0]].estimate + weights_[kLattice] * application.lattice_score;
    for (uint32_t i = 0; i < application.arity; ++i) {
      const Cell gap = cells_[application.gaps[i]];
      if (corner.ranks[i + 1] == gap.size) return kLowest;
      sum += ranked_[gap.begin + corner.ranks[i + 1]].score;
    }
    return sum;
  };
  heap_.clear();
  for (uint32_t a = 0; a < applications.size(); ++a) {
    const float first = estimate(applications[a], {});
    if (first > kLowest) heap_.push_back({first, a, {}});
  }
  std::make_heap(heap_.begin(), heap_.end());
  states_.clear();
  float best = kLowest;
  for (size_t pops = 0; pops < beam.pops && !heap_.empty() && heap_[0].estimate + beam.width >= best;
       ++pops) {
    std::pop_heap(heap_.begin(), heap_.end());
    const Corner corner = heap_.back();
    heap_.pop_back();
    const Application& application = applications[corner.application];
    add_step(application, corner);
    best = std::max(best, corner.estimate);
    // Advancing only the last rank that has moved, or a later one, reaches each point once.
    for (uint32_t axis = application.arity + 1; axis-- > 0;) {
      Corner next = corner;
      ++next.ranks[axis];
      next.estimate = estimate(application, next);
      if (next.estimate > kLowest && next.estimate + beam.width >= best) {
        heap_.push_back(next);
        std::push_heap(heap_.begin(), heap_.end());
      }
      if (corner.ranks[axis] != 0) break;
    }
  }
  const Cell cell{static_cast<uint32_t>(ranked_.size()), static_cast<uint32_t>(states_.size())};
  for (auto h = static_cast<uint32_t>(hypotheses_.size() - cell.size); h < hypotheses_.size(); ++h) {
    ranked_.push_back({hypotheses_[h].score, h});
  }
  std::ranges::sort(std::span(ranked_).last(cell.size), std::greater(), &Ranked::score);
  return cell;
}

void CubePruner::add_step(const Application& application, const Corner& corner) {
  const Option& option = application.options[corner.ranks[0]];
  Step step{&option,
            0,
            {},
            application.arity,
            option.score + weights_[kLattice] * application.lattice_score,
            application.lattice_score,
            {application.label, corner.ranks[0]},
            {}};
  for (uint32_t i = 0; i < application.arity; ++i) {
    const Ranked tail = ranked_[cells_[application.gaps[i]].begin + corner.ranks[i + 1]];
    step.tails[i] = tail.hypothesis;
    step.score += tail.score;
  }
  const size_t fresh = hypotheses_.size();
  if (fragments_.size() < (fresh + 1) * lm_count_) fragments_.resize(2 * (fresh + 1) * lm_count_);
  uint64_t state = 0;
  for (size_t m = 0; m < lm_count_; ++m) {
    lm::Fragment& fragment = fragments_[fresh * lm_count_ + m];
    lm::FragmentScorer scorer(scorer_.models()[m], fragment);
    for (const Symbol symbol : option.target()) {
      if (symbol.is_gap()) {
        scorer.add(fragments_[step.tails[symbol.gap_index()] * lm_count_ + m]);
      } else {
        scorer.add(scorer_.lm_word(m, symbol));
      }
    }
    step.lm_scores[m] = scorer.score();
    step.score += weights_[kLanguageModel + m] * scorer.score();
    state = fragment.hash(state);
  }
  const size_t index = std::ranges::find(states_, state) - states_.begin();
  step.head = static_cast<uint32_t>(fresh - states_.size() + index);
  if (index == states_.size()) {
    states_.push_back(state);
    hypotheses_.push_back({kLowest, 0});
  }
  if (step.score > hypotheses_[step.head].score)
    hypotheses_[step.head] = {step.score, static_cast<uint32_t>(steps_.size())};
  steps_.push_back(step);
}

Hypergraph CubePruner::extract(Cell goal, size_t more_edges) const {
  // A step's loss is how far the best derivation through it lies below the best of all.
  constexpr float kUnused = std::numeric_limits<float>::max();
  std::vector<float> head_loss(hypotheses_.size(), kUnused);
  const std::span<const Ranked> finals =
      std::span(ranked_).subspan(goal.begin, more_edges > 0 ? goal.size : 1);
  for (const Ranked& last : finals) head_loss[last.hypothesis] = finals[0].score - last.score;
  std::vector<std::pair<float, uint32_t>> losses;
  for (auto s = static_cast<uint32_t>(steps_.size()); s-- > 0;) {
    const Step& step = steps_[s];
    if (head_loss[step.head] == kUnused) continue;
    const bool is_best = hypotheses_[step.head].best_step == s;
    if (!is_best && more_edges == 0) continue;
    // Even a tie loses a little, so a step never ranks before those that it needs.
    const float loss =
        is_best ? head_loss[step.head]
                : std::nextafter(head_loss[step.head] + (hypotheses_[step.head].score - step.score), kUnused);
    losses.emplace_back(loss, s);
    for (uint32_t i = 0; i < step.arity; ++i)
      head_loss[step.tails[i]] = std::min(head_loss[step.tails[i]], loss);
  }
  float limit = kUnused;
  const size_t wanted = std::ranges::count(losses, 0.0F, &std::pair<float, uint32_t>::first) +
                        std::min(more_edges, losses.size());
  if (wanted < losses.size()) {
    std::ranges::nth_element(losses, losses.begin() + static_cast<ptrdiff_t>(wanted) - 1);
    limit = losses[wanted - 1].first;
  }
  std::vector<std::pair<uint32_t, uint32_t>> kept;  // heads and their steps
  for (const auto& [loss, s] : losses) {
    if (loss <= limit) kept.emplace_back(steps_[s].head, s);
  }
  std::ranges::sort(kept);

  Hypergraph graph;
  std::vector<uint32_t> node_of(hypotheses_.size());
  std::vector<Edge> edges;
  for (size_t k = 0; k < kept.size(); ++k) {
    const Step& step = steps_[kept[k].second];
    Edge& edge =
        edges.emplace_back(Tails{node_of[step.tails[0]], node_of[step.tails[1]]}, step.arity,
                           static_cast<uint32_t>(graph.targets.size()), step.option->features(), step.origin);
    edge.features[kLattice] += step.lattice_score;
    std::ranges::copy(step.lm_scores, edge.features.begin() + kLanguageModel);
    graph.targets.add(step.option->target());
    if (k + 1 < kept.size() && kept[k + 1].first == step.head) continue;
    node_of[step.head] = static_cast<uint32_t>(graph.nodes.size());
    graph.nodes.add(edges);
    edges.clear();
  }
  for (const Ranked& last : finals) {
    if (head_loss[last.hypothesis] <= limit)
      edges.push_back({{node_of[last.hypothesis]}, 1, static_cast<uint32_t>(graph.targets.size())});
  }
  graph.targets.add(std::span(kGlueTarget).first(1));
  graph.nodes.add(edges);
  return graph;
}

}  // namespace termwise::hiero
