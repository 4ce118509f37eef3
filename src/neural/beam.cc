#include "neural/beam.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "neural/links.h"

namespace termwise::neural {
namespace {

// With demands, a hypothesis further than this behind the best is dropped, unless it is ahead with them.
constexpr float kNear = 3;
// The attention that a demand's source must get, as a share of what the most attended piece gets.
constexpr float kLeastLook = 0.5;

bool joins_words(char32_t c) { return is_word_char(c) && !is_unspaced(c); }

}  // namespace

Beam::Beam(const Task& task, const Goal& goal, PieceId end, const Subwords& subwords)
    : task_(task),
      goal_(goal),
      subwords_(subwords),
      end_(end),
      all_met_(goal.demands.empty() ? 0 : ~uint64_t{0} >> (kMostDemands - goal.demands.size())),
      live_(1) {
  live_[0].places.resize(goal.demands.size());
  for (size_t d = 0; d < goal.demands.size(); ++d) {
    if (std::isfinite(goal.demands[d].budget)) budgeted_ |= uint64_t{1} << d;
    if (!goal.demands[d].can_be_met()) refused_ |= uint64_t{1} << d;
  }
  if (refused_ != 0) live_.clear();
}

bool Beam::is_inside(const State& state) const {
  return state.demand != kNone && !goal_.demands[state.demand][state.node].complete;
}

bool Beam::may_start(const State& state, uint32_t demand) const {
  return (state.met >> demand & 1) == 0 && (goal_.demands[demand].after & ~state.met) == 0;
}

double Beam::score(float log_probability) const {
  return log_probability / std::pow(static_cast<double>(length_), task_.length_penalty);
}

// Whether a piece may come next, when it is no part of a demand.
bool Beam::may_write(Hypothesis& hypothesis, PieceId piece) const {
  Pieces& pieces = hypothesis.pieces;
  if (piece == end_) {
    const auto shows = [&](PieceId written) { return !trim(subwords_.text(written)).empty(); };
    return hypothesis.state.met == all_met_ && pieces.size() >= task_.shortest &&
           std::ranges::any_of(pieces, shows);
  }
  const std::string_view text = subwords_.text(piece);
  if (hypothesis.state.demand != kNone && joins_words(first_char(text)) &&
      joins_words(last_char(subwords_.text(pieces.back()))) &&
      (is_digit(first_char(text)) ||
       count_chars(text) < goal_.demands[hypothesis.state.demand].shortest_suffix))
    return false;
  pieces.push_back(piece);
  const bool loops = task_.guard.loops(pieces, subwords_);
  pieces.pop_back();
  return !loops;
}

void Beam::follow(size_t parent, uint32_t demand, uint32_t node, const Predictions& predictions, size_t row) {
  const Hypothesis& from = live_[parent];
  const Demand& graph = goal_.demands[demand];
  const uint64_t bit = uint64_t{1} << demand;
  const auto progress_at = [&](uint32_t at, uint64_t met) {
    return (met & bit) != 0 ? graph.size() : graph[at].depth;
  };
  for (const auto [piece, to] : graph[node].edges) {
    const uint64_t met = from.state.met | (graph[to].complete ? bit : 0);
    const uint32_t progress = from.state.progress - progress_at(node, from.state.met) + progress_at(to, met);
    const float log_probability = predictions.log_probability(row, piece);
    const bool starts = node <= Demand::kJoined;
    const float spent =
        (starts ? 0 : from.state.spent) + predictions.best(row)[0].log_probability - log_probability;
    if (spent > graph.budget) continue;
    candidates_.push_back(
        {parent, piece, from.log_probability + log_probability, {met, demand, to, progress, spent}, starts});
  }
}

bool Beam::looks_at(const Prefix& prefix, Span source) const {
  if (source.size() == 0) return true;
  // Attention that has nothing to do rests on the end.
  const auto words = std::span(prefix.looks).subspan(task_.prompt, prefix.looks.size() - task_.prompt - 1);
  const auto own = std::span(prefix.looks).subspan(source.begin, source.size());
  return std::accumulate(own.begin(), own.end(), 0.0F) >= kLeastLook * std::ranges::max(words);
}

void Beam::start_demands(size_t parent, const Predictions& predictions, size_t row, const Prefix& prefix) {
  const Hypothesis& from = live_[parent];
  const std::string_view last = from.pieces.empty() ? "" : subwords_.text(from.pieces.back());
  for (uint32_t d = 0; d < goal_.demands.size(); ++d) {
    if (!may_start(from.state, d) || !looks_at(prefix, goal_.demands[d].source)) continue;
    follow(parent, d, Demand::kSpaced, predictions, row);
    if (last.empty() || last == " ") continue;
    const size_t first = candidates_.size();
    follow(parent, d, Demand::kJoined, predictions, row);
    const auto runs_together = [&](const Candidate& candidate) {
      return joins_words(last_char(last)) && joins_words(first_char(subwords_.text(candidate.piece)));
    };
    candidates_.erase(std::remove_if(candidates_.begin() + first, candidates_.end(), runs_together),
                      candidates_.end());
  }
}

void Beam::expand(size_t parent, const Predictions& predictions, size_t row, const Prefix& prefix) {
  Hypothesis& from = live_[parent];
  const State& state = from.state;
  const size_t first = candidates_.size();
  const bool too_long = from.pieces.size() >= task_.longest + state.progress;
  if (state.demand != kNone) follow(parent, state.demand, state.node, predictions, row);
  if (is_inside(state)) return;
  const std::span<const Choice> best = predictions.best(row);
  const auto add = [&](const Choice& choice) {
    candidates_.push_back({parent,
                           choice.piece,
                           from.log_probability + choice.log_probability,
                           {.met = state.met, .progress = state.progress}});
  };
  if (state.met != all_met_) {
    // The model has said all that it would, so a term could only be tacked on.
    if (const uint64_t unmet = budgeted_ & ~state.met; unmet != 0 && (best[0].piece == end_ || too_long)) {
      if (refused_ == 0) refused_ = unmet;
      given_up_at_ = std::max<int64_t>(given_up_at_, state.progress);
      return;
    }
    const auto is_ahead = [&](const Hypothesis& other) { return other.state.progress > state.progress; };
    if (best[0].piece == end_ && std::ranges::any_of(live_, is_ahead)) return;
    start_demands(parent, predictions, row, prefix);
  } else if (too_long) {
    add({end_, predictions.log_probability(row, end_)});
  }
  if (too_long) return;
  for (const Choice& choice : best) {
    if (may_write(from, choice.piece)) add(choice);
  }
  if (candidates_.size() > first) return;
  // All the likely pieces break a rule. A loop is left by ending, and a term is set apart afterwards.
  const Choice& other = best[0].piece == end_ ? best.back() : best[0];
  add(state.demand == kNone && may_write(from, end_) ? Choice{end_, predictions.log_probability(row, end_)}
                                                     : other);
}

// Keeps the best, and a few less likely ones that are further with the demands than any likelier one.
void Beam::select() {
  std::erase_if(candidates_,
                [&](const Candidate& c) { return std::cmp_less_equal(c.state.progress, given_up_at_); });
  std::ranges::stable_sort(candidates_, std::greater(), &Candidate::log_probability);
  if (goal_.demands.empty()) return candidates_.resize(std::min(candidates_.size(), goal_.beam));
  std::vector<Candidate> kept;
  std::vector<Candidate> ahead;
  uint32_t furthest = 0;
  for (const Candidate& candidate : candidates_) {
    const State& state = candidate.state;
    // As when the model wrote a term by itself, and one hypothesis did not count it.
    const auto outdoes = [&](const Candidate& other) {
      return other.log_probability >= candidate.log_probability && !is_inside(other.state) &&
             other.state.met != state.met && (state.met & ~other.state.met) == 0 &&
             other.state.progress > state.progress;
    };
    if (kept.size() < task_.n_best ||
        (kept.size() < goal_.beam && candidate.log_probability > kept[0].log_probability - kNear)) {
      if (std::ranges::any_of(kept, outdoes)) continue;
      kept.push_back(candidate);
    } else if (state.progress > furthest) {
      ahead.push_back(candidate);
    }
    furthest = std::max(furthest, state.progress);
  }
  // The furthest always stays. A search that may not fail keeps the likeliest too.
  const size_t room = budgeted_ != 0 ? 1 : 2;
  if (ahead.size() > room) ahead.erase(ahead.begin() + room - 1, ahead.end() - 1);
  kept.append_range(ahead);
  // A demand that has been begun may yet prove too dear.
  const auto is_free = [&](const Candidate& candidate) { return !is_inside(candidate.state); };
  if (const auto free = std::ranges::find_if(candidates_, is_free);
      budgeted_ != 0 && free != candidates_.end() && std::ranges::none_of(kept, is_free))
    kept.push_back(*free);
  candidates_ = std::move(kept);
}

void Beam::finish(const Candidate& candidate, const Frontier& now) {
  Output output = live_[candidate.parent];
  output.log_probability = candidate.log_probability;
  output.score = score(candidate.log_probability);
  if (task_.wants_links) output.looks.resize(output.pieces.size());
  const Prefix* read = now.prefixes()[live_[candidate.parent].row].get();
  for (; task_.wants_links && read->previous; read = read->previous.get())
    output.looks[read->length - 1] = combined_looks(read->previous->looks, read->looks_back);
  const auto place = std::ranges::upper_bound(outputs_, output.score, std::greater(), &Output::score);
  outputs_.insert(place, std::move(output));
}

void Beam::ask(const Frontier& now) const {
  for (const Hypothesis& hypothesis : live_) {
    const State& state = hypothesis.state;
    Pieces& asked = now.prefixes()[hypothesis.row]->asked;
    const auto add = [&](uint32_t demand, uint32_t node) {
      for (const Demand::Edge& edge : goal_.demands[demand][node].edges) asked.push_back(edge.piece);
    };
    asked.push_back(end_);
    if (state.demand != kNone) add(state.demand, state.node);
    for (uint32_t d = 0; d < goal_.demands.size() && !is_inside(state); ++d) {
      if (!may_start(state, d)) continue;
      add(d, Demand::kSpaced);
      add(d, Demand::kJoined);
    }
  }
}

void Beam::advance(const Predictions& predictions, size_t first, const Frontier& now, Frontier& next) {
  if (live_.empty()) return;
  ++length_;
  candidates_.clear();
  for (size_t i = 0; i < live_.size(); ++i)
    expand(i, predictions, first + live_[i].row, *now.prefixes()[live_[i].row]);
  select();
  float best = -INFINITY;
  for (const Candidate& candidate : candidates_) {
    if (candidate.piece == end_) finish(candidate, now);
    if (candidate.piece != end_) best = std::max(best, candidate.log_probability);
  }
  const bool is_over = outputs_.size() >= task_.n_best && score(best) <= outputs_[task_.n_best - 1].score;
  std::vector<Hypothesis> live;
  for (const Candidate& candidate : candidates_) {
    if (is_over || candidate.piece == end_) continue;
    Hypothesis& child = live.emplace_back(live_[candidate.parent]);
    child.row = next.add(now.prefixes()[child.row], candidate.piece);
    child.pieces.push_back(candidate.piece);
    child.log_probability = candidate.log_probability;
    child.state = candidate.state;
    if (candidate.starts_demand) child.places[child.state.demand].begin = length_ - 1;
    if (child.state.demand != kNone) child.places[child.state.demand].end = length_;
  }
  live_ = std::move(live);
}

}  // namespace termwise::neural
