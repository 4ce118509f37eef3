#include "align/hill_climber.h"

#include <numeric>

#include "base/strings.h"

namespace termwise::align {
namespace {

// A change is not tried if it makes the translation probabilities this much worse.
constexpr float kHopeless = 1e-3F;
constexpr double kLeastNeighbour = 1e-3;
constexpr double kLeastGain = 1 + 1e-4;

}  // namespace

HillClimber::HillClimber(const Model4& model, Trellis& trellis, Words outputs, Alignment alignment)
    : model_(model),
      trellis_(trellis),
      outputs_(outputs),
      alignment_(alignment),
      cepts_(trellis.states.size() + 1),
      scores_(cepts_.size()) {
  for (size_t j = 0; j < alignment.size(); ++j) {
    if (cepts_[alignment[j]].size() == Model4::kMostFertility) alignment[j] = 0;
    if (alignment[j] == 0) {
      ++unlinked_;
    } else {
      cepts_[alignment[j]].push_back(static_cast<uint16_t>(j));
    }
  }
  for (size_t state = 1; state < cepts_.size(); ++state) scores_[state] = score(state);
}

template <class Visit>
void HillClimber::each_parameter(size_t state, const Visit& visit) const {
  const Cept& cept = cepts_[state];
  visit(Model4::fertility(trellis_.states[state - 1], cept.size()));
  if (cept.empty()) return;
  size_t previous = state - 1;
  while (previous > 0 && cepts_[previous].empty()) --previous;
  const Cept& before = cepts_[previous];
  const int size = static_cast<int>(before.size());
  const int centre = size == 0   ? -1
                     : size == 1 ? before[0]
                                 : std::accumulate(before.begin(), before.end(), size - 1) / size;
  visit(model_.head(previous == 0 ? kSentenceBegin : trellis_.states[previous - 1], outputs_[cept[0]],
                    cept[0] - centre));
  for (size_t k = 1; k < cept.size(); ++k) visit(model_.follower(outputs_[cept[k]], cept[k] - cept[k - 1]));
}

double HillClimber::score(size_t state) const {
  double product = 1;
  each_parameter(state, [&](uint32_t parameter) { product *= model_[parameter]; });
  return product;
}

void HillClimber::relink(uint16_t output, uint16_t state) {
  if (Cept& from = cepts_[alignment_[output]]; alignment_[output] == 0) {
    --unlinked_;
  } else {
    from.erase(std::ranges::find(from, output));
  }
  if (Cept& to = cepts_[state]; state == 0) {
    ++unlinked_;
  } else {
    to.insert(std::ranges::upper_bound(to, output), output);
  }
  alignment_[output] = state;
}

HillClimber::Change HillClimber::apply(Change change) {
  const uint16_t old = alignment_[change.output];
  relink(change.output, change.state);
  if (change.other != kNoOutput) relink(change.other, old);
  return {change.output, old, change.other};
}

// The two cepts that change, and those that are placed relative to them.
HillClimber::Cepts HillClimber::affected(Change change) const {
  const std::array<uint16_t, 2> changed = {alignment_[change.output], change.state};
  Cepts states;
  for (uint16_t state : changed) {
    if (state == 0) continue;
    states.push_back(state);
    while (++state < cepts_.size() && (cepts_[state].empty() || contains(changed, state))) continue;
    if (state < cepts_.size() && !contains(states, state)) states.push_back(state);
  }
  return states;
}

// Without the translation probabilities.
double HillClimber::ratio(Change change) {
  const Cepts states = affected(change);
  const size_t unlinked = unlinked_;
  const Change back = apply(change);
  double ratio = unlinked_ > unlinked   ? Model4::spurious_ratio(unlinked_, outputs_.size())
                 : unlinked_ < unlinked ? 1 / Model4::spurious_ratio(unlinked, outputs_.size())
                                        : 1;
  for (const uint16_t state : states) ratio *= score(state) / scores_[state];
  apply(back);
  return ratio;
}

// Makes the best move of an output, or its best swap with a later one, if that is a gain.
bool HillClimber::improve(uint16_t output) {
  const uint16_t old = alignment_[output];
  const float inverse = 1 / translation(output, old);
  Neighbour best{{output, old}, kLeastGain};
  const auto consider = [&](Change change, float translations) {
    if (translations < kHopeless || change.state == old) return;
    const Neighbour neighbour{change, translations * ratio(change)};
    if (neighbour.ratio > kLeastNeighbour) neighbours_.push_back(neighbour);
    if (neighbour.ratio > best.ratio) best = neighbour;
  };
  for (size_t state = 0; state < cepts_.size(); ++state) {
    if (cepts_[state].size() < Model4::kMostFertility)
      consider({output, static_cast<uint16_t>(state)}, translation(output, state) * inverse);
  }
  for (size_t other = output + 1; other < outputs_.size(); ++other) {
    const uint16_t state = alignment_[other];
    consider({output, state, static_cast<uint16_t>(other)},
             translation(output, state) * inverse * translation(other, old) / translation(other, state));
  }
  if (best.change.state == old) return false;
  const Cepts states = affected(best.change);
  apply(best.change);
  for (const uint16_t state : states) scores_[state] = score(state);
  return true;
}

void HillClimber::climb() {
  for (bool improved = true; std::exchange(improved, false);) {
    neighbours_.clear();
    for (size_t output = 0; output < outputs_.size(); ++output)
      improved |= improve(static_cast<uint16_t>(output));
  }
}

// The alignment gets a count of 1, and each neighbour moves its share from where the two differ.
void HillClimber::count(std::vector<Model4::Count>& counts) {
  std::ranges::fill(trellis_.links, 0.0F);
  std::ranges::fill(trellis_.unlinked, 0.0F);
  const auto count_link = [&](size_t output, float weight) {
    const uint16_t state = alignment_[output];
    (state == 0 ? trellis_.unlinked[output] : trellis_.row(output)[state - 1]) += weight;
  };
  const auto count_cept = [&](size_t state, float weight) {
    each_parameter(state, [&](uint32_t parameter) { counts.push_back({parameter, weight}); });
  };
  double total = 1;
  for (const Neighbour& neighbour : neighbours_) total += neighbour.ratio;
  std::vector<float> kept(cepts_.size(), 1);
  for (const auto& [change, ratio] : neighbours_) {
    const auto weight = static_cast<float>(ratio / total);
    const auto count_links = [&](float share) {
      count_link(change.output, share);
      if (change.other != kNoOutput) count_link(change.other, share);
    };
    const Cepts states = affected(change);
    count_links(-weight);
    const Change back = apply(change);
    count_links(weight);
    for (const uint16_t state : states) {
      count_cept(state, weight);
      kept[state] -= weight;
    }
    apply(back);
  }
  for (size_t output = 0; output < outputs_.size(); ++output) count_link(output, 1);
  for (size_t state = 1; state < cepts_.size(); ++state) count_cept(state, kept[state]);
}

}  // namespace termwise::align
