#include "neural/forcing.h"

#include <algorithm>

#include "base/strings.h"
#include "glossary/verifier.h"

namespace termwise::neural {
namespace {

// See Demand::budget. A model that reads the target needs less persuading.
constexpr float kDemandedBudget = 5;
constexpr float kInlinedBudget = 4;
// A wider search with demands costs time and gains nothing.
constexpr size_t kForcingBeam = 2;
constexpr size_t kLongestInlined = 40;
// After so many, every slot gets a stand-in.
constexpr size_t kMostFailures = 4;

}  // namespace

Forcing::Forcing(const SourceSentence& sentence, const Part& part, const Reader& reader)
    : sentence_(sentence),
      part_(part),
      reader_(reader),
      ways_(part.slots.size(), Way::kFree),
      forced_(part.slots.size()) {
  for (size_t s = 0; s < ways_.size(); ++s) {
    const Constraint& constraint = part.slots[s].constraint;
    const bool shows = reader.annotator.annotation().target && !is_protected(constraint.kind);
    if (part.slots[s].unreadable || (shows && !can_show(constraint))) escalate(s);
  }
}

bool Forcing::can_show(const Constraint& constraint) const {
  return !is_protected(constraint.kind) && reader_.can_copy(constraint.targets[0]) &&
         reader_.subwords.read(constraint.targets[0]).size() <= kLongestInlined;
}

void Forcing::escalate(size_t slot) {
  ways_[slot] =
      ways_[slot] < Way::kInlined && can_show(part_.slots[slot].constraint) ? Way::kInlined : Way::kStandIn;
  forced_[slot] = true;
}

Goal Forcing::goal(const Wording& wording, size_t beam) const {
  Goal goal{wording.demands(), beam};
  for (auto demand = goal.demands.begin(); const Way way : wording.ways()) {
    if (way == Way::kDemanded) demand->budget = kDemandedBudget;
    if (way == Way::kInlined) demand->budget = kInlinedBudget;
    if (way != Way::kFree) ++demand;
  }
  return goal;
}

// The first search has two goals on one source, the model's own translation and one with demands. They share
// most of their prefixes, so the second costs little.
Task Forcing::task(const Engine::Search& search) {
  wordings_.clear();
  if (contains(ways_, Way::kFree)) wordings_.emplace_back(sentence_, part_, reader_, ways_);
  for (size_t s = 0; s < ways_.size(); ++s) {
    if (ways_[s] == Way::kFree && !part_.slots[s].constraint.offered) ways_[s] = Way::kDemanded;
  }
  if (wordings_.empty() || wordings_[0].ways() != ways_)
    wordings_.emplace_back(sentence_, part_, reader_, ways_);
  Task task = wordings_[0].task();
  task.n_best = search.n_best;
  task.length_penalty = search.length_penalty;
  const size_t beam = search.beam;
  for (const Wording& wording : wordings_) {
    const bool is_first = failures_ == 0 && task.goals.empty();
    task.goals.push_back(
        goal(wording, is_first ? beam : std::max(std::min(beam, kForcingBeam), task.n_best)));
  }
  return task;
}

// Places the free slots, and returns the slots that are missing or out of order.
std::vector<size_t> Forcing::locate(const Wording& wording, TargetSentence& target) const {
  std::vector<Constraint> free;
  for (size_t s = 0; s < ways_.size(); ++s) {
    if (wording.ways()[s] == Way::kFree) free.push_back(part_.slots[s].constraint);
  }
  const std::vector<Span> found = locate_beside_places(target, free, reader_.languages.target);
  std::vector<size_t> missed;
  for (size_t s = 0, f = 0; s < ways_.size(); ++s) {
    Span& place = target.places[s].span;
    if (wording.ways()[s] == Way::kFree) place = found[f++];
    const Constraint& constraint = part_.slots[s].constraint;
    // The model may have gone on with a number, as from 3 to 3.5.
    bool is_missed =
        place.size() == 0 || (wording.ways()[s] == Way::kDemanded && constraint.kind == TokenKind::kNumber &&
                              !Verifier(target.text, reader_.languages.target).target_at(place, constraint));
    for (size_t earlier = 0; earlier < s; ++earlier) {
      is_missed |= target.places[earlier].span.begin > place.begin && is_protected(constraint.kind) &&
                   must_precede(part_.slots[earlier].constraint, constraint);
    }
    if (is_missed && !constraint.offered) missed.push_back(s);
  }
  return missed;
}

std::vector<TargetSentence> Forcing::accept(const std::vector<Result>& results) {
  std::vector<TargetSentence> accepted;
  for (size_t g = 0; g < results.size() && accepted.empty(); ++g) {
    std::optional<std::vector<size_t>> missed_by_best;
    for (const Output& output : results[g].outputs) {
      TargetSentence target = wordings_[g].write(output);
      const std::vector<size_t> missed = locate(wordings_[g], target);
      if (!missed_by_best) {
        missed_by_best = missed;
        for (const size_t slot : missed) forced_[slot] = true;
      }
      if (!missed.empty()) continue;
      wordings_[g].tidy(target);
      for (size_t s = 0; s < ways_.size(); ++s) target.places[s].forced = forced_[s];
      if (!std::ranges::contains(accepted, target.text, &TargetSentence::text))
        accepted.push_back(std::move(target));
    }
  }
  if (!accepted.empty()) return accepted;
  ++failures_;
  for (size_t s = 0, demand = 0; s < ways_.size(); ++s) {
    if (ways_[s] == Way::kFree) continue;
    const bool refused = (results.back().refused >> demand++ & 1) != 0;
    if (failures_ >= kMostFailures) ways_[s] = Way::kStandIn;
    if (failures_ >= kMostFailures || refused) escalate(s);
  }
  return {};
}

}  // namespace termwise::neural
