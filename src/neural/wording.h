// One way to put a part to the model: what it reads in each slot, what it must write there, and how its
// output becomes text.
#pragma once

#include "neural/beam.h"
#include "neural/links.h"
#include "neural/parts.h"

namespace termwise::neural {

// From the gentlest to the surest.
// A model that was trained for it is shown a term's target beside the source, in any of the ways.
enum class Way : uint8_t {
  kFree,      // the model reads the source, and may miss the target
  kDemanded,  // it reads the source, and must write the target
  kInlined,   // it reads the target, and must write it
  kStandIn,   // it reads a short name and must write that, and the target then takes its place
};

class Wording {
 public:
  // A way for each slot. The first three arguments must outlive it.
  Wording(const SourceSentence& sentence, const Part& part, const Reader& reader, std::vector<Way> ways);

  const std::vector<Way>& ways() const { return ways_; }
  // Without goals.
  Task task() const;
  // One for each slot that is not free, without a budget.
  std::vector<Demand> demands() const;
  // With a place for each slot; an empty one for a free slot.
  TargetSentence write(const Output& output) const;
  // Once all slots have places: takes out what the model wrote once too often, and repairs spaces and names.
  void tidy(TargetSentence& target) const;

 private:
  const Constraint& constraint(size_t slot) const { return part_.slots[slot].constraint; }
  bool is_annotated(size_t slot) const;
  void write_source();
  size_t pieces_before(size_t at) const;
  Span source_pieces(size_t slot) const;
  std::vector<SourceWord> source_words() const;
  void respace(TargetSentence& target, size_t slot, bool after) const;
  bool is_stray(std::string_view text, TokenKind kind) const;

  const SourceSentence& sentence_;
  const Part& part_;
  const Reader& reader_;
  std::vector<Way> ways_;
  std::vector<std::string> stand_ins_;  // by slot
  std::string text_;
  std::vector<Span> shown_;  // where each slot is in it
  std::vector<Mark> marks_;  // of the slots that are annotated
  // If links are wanted: each word or slot of the source, and where it ends in the text.
  std::vector<std::pair<Span, size_t>> word_ends_;
  Source source_;
};

// Whether the first slot's target must stand before the second's, which follows it in the source.
bool must_precede(const Constraint& earlier, const Constraint& later);

}  // namespace termwise::neural
