// The way out, for one sentence: capitals, agreement of particles and articles, and the verifier's check.
#pragma once

#include "pipeline/segment.h"

namespace termwise {

// Gives an engine's translation the capitals that the source calls for, and checks every constraint in the
// result. Returns which target each constraint got; nothing for a hint that was not used.
std::vector<std::optional<size_t>> finish(const Segment::Sentence& sentence, TargetSentence& target,
                                          const Language& language);

}  // namespace termwise
