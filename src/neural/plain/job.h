// A training job, and the files in its folder.
#pragma once

#include "architecture.h"

namespace termwise::neural {

// Floats, as Layout orders them.
constexpr const char* kStartFile = "start.floats";
constexpr const char* kResultFile = "result.floats";
// In 32-bit words, each example's source and target. Both finish with their end piece, and each source piece
// has its Role from bit kRoleShift up. Then, in 64 bits: 0, the word at which each of these ends, and the
// number of examples.
constexpr const char* kTrainingFile = "train.ids";
constexpr const char* kDevFile = "dev.ids";
constexpr uint32_t kRoleShift = 30;

constexpr uint32_t source_word(PieceId piece, Role role) {
  return piece | static_cast<uint32_t>(role) << kRoleShift;
}

enum class Method : uint8_t {
  kPaper,      // Adam, at a rate that falls with the root of the update
  kQuick,      // Muon for the matrices and Adam for the rest, at a rate that falls to zero
  kFineTuning  // Adam, at a rate that falls to zero and is relative to each matrix's size; of the table, only
               // the tags learn
};

struct Job {
  Architecture shape;
  uint32_t pairs = 0;   // the examples are versions of the corpus, each of this many pairs
  uint32_t tokens = 0;  // of source and target together, in a batch
  uint32_t delay = 1;   // the batches of an update, on all ranks together
  uint32_t updates = 0;
  uint32_t warm_up = 0;   // in updates
  uint32_t checks = 0;    // how often the dev set is scored in a whole run
  uint32_t patience = 0;  // training stops after so many checks without a gain
  float rate = 0;
  float dropout = 0;
  float attention_dropout = 0;
  float smoothing = 0;
  float clip = 0;   // the greatest norm of a gradient
  float decay = 0;  // times the rate, the share by which a weight shrinks, or returns to where it started
  Method method = Method::kQuick;
  bool mixed_precision = true;  // products in bfloat16, or on a CPU without it in 16-bit integers
  uint64_t seed = 1;
};

}  // namespace termwise::neural
