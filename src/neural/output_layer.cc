#include "neural/output_layer.h"

#include <algorithm>
#include <cmath>

namespace termwise::neural {
namespace {

// How far below the wanted pieces a rough logit may be and still be checked, in standard errors.
constexpr float kMargin = 4;
// Panels this far below the best add less than rounding does to the sum.
constexpr float kNegligible = 16;

// The `rank`-th highest of the panels' best logits. At least that many pieces reach it.
float ranked_best(std::span<const Summary> panels, size_t rank) {
  if (rank > panels.size()) return -1e29F;
  std::vector<float> highest(rank, -1e29F);
  for (const Summary& panel : panels) {
    if (panel.best <= highest.back()) continue;
    highest.pop_back();
    highest.insert(std::ranges::upper_bound(highest, panel.best, std::greater()), panel.best);
  }
  return highest.back();
}

float weight_of(uint8_t steps_below) {
  static const auto weights = [] {
    std::array<float, 256> table{};
    for (size_t i = 0; i < table.size(); ++i)
      table[i] = std::exp(-static_cast<float>(i) / Summary::kStepsPerUnit);
    return table;
  }();
  return weights[steps_below];
}

}  // namespace

float OutputLayer::logit(size_t row, PieceId piece) const {
  const std::span<const float> state = (*states_)[row];
  const Table& table = weights_.table;
  const size_t own = weights_.shape.output_begin + piece;
  const size_t at = own * state.size();
  return weights_.output_bias[piece] + (table.bytes.empty()
                                            ? dot(state, &table.floats[at])
                                            : dot(state, &table.bytes[at]) * table.scales[own]);
}

void OutputLayer::predict(const Activations& states, std::span<const size_t> wanted) {
  const Screen& rough = weights_.screen;
  states_ = &states;
  spread_states_.resize(states.rows(), rough.spread.size());
  for (size_t row = 0; row < states.rows(); ++row)
    std::ranges::transform(states[row], rough.spread, spread_states_[row].begin(), std::multiplies());
  const Operand operand = spread_states_.operand_for(rough.matrix);
  const size_t panels = rough.matrix.outputs() / kPanel;
  summaries_.resize(states.rows() * panels);
  share_out(panels, panel_cost(rough.matrix, states.rows()),
            [&](size_t begin, size_t end) { screen(rough.matrix, operand, begin, end, summaries_.data()); });
  rows_.resize(std::max(rows_.size(), states.rows()));
  share_out(states.rows(), 64 * rough.matrix.outputs(), [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row) refine(row, wanted[row]);
  });
}

void OutputLayer::refine(size_t row, size_t wanted) {
  const Screen& rough = weights_.screen;
  const size_t count = rough.matrix.outputs() / kPanel;
  const std::span<const Summary> panels(&summaries_[row * count], count);
  const std::span<const float> input = std::as_const(spread_states_)[row];
  const float error = rough.noise * std::sqrt(dot(input, input.data()));
  const float floor = ranked_best(panels, wanted) - kMargin * error - 1 / Summary::kStepsPerUnit;
  const float top = std::ranges::max(panels, {}, &Summary::best).best;

  std::vector<Choice>& best = rows_[row].best;
  best.clear();
  float rest = 0;
  for (size_t p = 0; p < count; ++p) {
    const Summary& panel = panels[p];
    float sum = panel.sum;
    if (panel.best >= floor) {
      sum = 0;
      const float reach = (panel.best - floor) * Summary::kStepsPerUnit;
      for (size_t i = 0; i < std::min(kPanel, rough.pieces.size() - p * kPanel); ++i) {
        if (panel.below[i] <= reach) {
          best.push_back({rough.pieces[p * kPanel + i], 0});
        } else {
          sum += weight_of(panel.below[i]);
        }
      }
    }
    if (panel.best > top - kNegligible) rest += sum * std::exp(panel.best - top);
  }
  // Only weights that overflow can leave nothing.
  if (best.empty()) best.push_back({weights_.shape.end, 0});
  for (Choice& choice : best) choice.log_probability = logit(row, choice.piece);

  const size_t kept = std::min(wanted, best.size());
  std::ranges::partial_sort(best, best.begin() + kept, std::greater(), &Choice::log_probability);
  const float highest = best[0].log_probability;
  // Errors raise a sum of exponentials by exp(variance / 2) on average.
  float sum = rest * std::exp(top + dot((*states_)[row], rough.mean.data()) - highest - error * error / 2);
  for (const Choice& choice : best) sum += std::exp(choice.log_probability - highest);
  rows_[row].log_sum = highest + std::log(sum);
  best.resize(kept);
  for (Choice& choice : best) choice.log_probability -= rows_[row].log_sum;
}

}  // namespace termwise::neural
