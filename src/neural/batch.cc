#include "neural/batch.h"

#include <algorithm>
#include <utility>

namespace termwise::neural {

size_t Batch::rows() const {
  size_t rows = 0;
  for (const Running& sentence : running_) {
    rows += sentence.frontier.prefixes()[0]->length == 0 ? sentence.task->goals[0].beam
                                                         : sentence.frontier.prefixes().size();
  }
  return rows;
}

size_t Batch::source_pieces() const {
  size_t pieces = 0;
  for (const Running& sentence : running_) pieces += sentence.task->source.pieces.size();
  return pieces;
}

bool Batch::holds(const Owner& owner) const {
  return std::ranges::any_of(running_, [&](const Running& sentence) { return sentence.owner == &owner; });
}

void Batch::add(std::span<const Sentence> sentences) {
  std::vector<const Source*> sources;
  for (const Sentence& sentence : sentences) sources.push_back(&sentence.task->source);
  std::list<Running> added;
  for (size_t i = 0; Encoding& encoding : stepper_->encode(sources)) {
    Running& sentence = added.emplace_back(sentences[i++], std::move(encoding));
    sentence.frontier.add(nullptr, shape_.start);
    for (const Goal& goal : sentence.task->goals)
      sentence.beams.emplace_back(*sentence.task, goal, shape_.end, subwords_);
  }
  running_.splice(running_.end(), added);
}

std::vector<Batch::Sentence> Batch::step() {
  if (running_.empty()) return {};
  std::vector<Stepper::Row> rows;
  for (const Running& sentence : running_) {
    const Task& task = *sentence.task;
    const bool wants_looks = task.wants_links || !task.goals.back().demands.empty();
    if (stepper_->must_be_asked()) {
      for (const Beam& beam : sentence.beams) beam.ask(sentence.frontier);
    }
    // One more, in case one is the end.
    for (const auto& prefix : sentence.frontier.prefixes())
      rows.push_back(
          {&sentence.encoding, prefix.get(), task.goals[0].beam + 1, wants_looks, task.wants_links});
  }
  const Predictions& predictions = stepper_->step(rows);
  for (size_t first = 0; Running& sentence : running_) {
    const Frontier now = std::exchange(sentence.frontier, {});
    for (Beam& beam : sentence.beams) beam.advance(predictions, first, now, sentence.frontier);
    first += now.prefixes().size();
    if (!sentence.frontier.prefixes().empty()) continue;
    for (Beam& beam : sentence.beams) sentence.results->push_back(beam.take_result());
  }
  return drop([](const Sentence& sentence) { return !sentence.results->empty(); });
}

std::vector<Batch::Sentence> Batch::drop(const Test& is_unwanted) {
  std::vector<Sentence> dropped;
  dropped.reserve(running_.size());
  running_.remove_if([&](const Sentence& sentence) {
    if (!is_unwanted(sentence)) return false;
    dropped.push_back(sentence);
    return true;
  });
  return dropped;
}

}  // namespace termwise::neural
