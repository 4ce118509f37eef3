// What the training program is given, as files in one folder, and what it leaves there.
//
// It reports on standard output, a line at a time:
//   speed OPERATIONS_A_SECOND
//   progress SHARE
//   point UPDATE TRAINING_LOSS DEV_LOSS
//   done UPDATES TARGET_PIECES_A_SECOND IS_AVERAGED
//   error CAUSE
#pragma once

#include "architecture.h"

namespace termwise::neural {

constexpr const char* kJobFile = "job.bin";
// Floats, as Layout orders them.
constexpr const char* kStartFile = "start.floats";
constexpr const char* kResultFile = "result.floats";
// 32-bit words. For each example: the lengths of source and target, the source, and the target. Both finish
// with their end piece, and each source piece has its Role from bit kRoleShift up.
constexpr const char* kTrainingFile = "train.ids";
constexpr const char* kDevFile = "dev.ids";
constexpr uint32_t kRoleShift = 30;

enum class Method : uint8_t {
  kPaper,      // Adam, at a rate that falls with the root of the update
  kQuick,      // Muon for the matrices and Adam for the rest, at a rate that falls to zero
  kFineTuning  // Adam, at a rate that falls to zero and is relative to each matrix's size; of the table, only
               // the tags learn
};

// Stored as it is.
struct Job {
  static constexpr uint32_t kVersion = 1;

  uint32_t version = kVersion;
  Architecture shape;
  uint32_t pairs = 0;   // the examples are versions of the corpus, each of this many pairs
  uint32_t tokens = 0;  // of source and target together, in a batch
  uint32_t delay = 1;   // the batches of an update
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
