// What termwise and termwise-torch say to each other. The latter is started as
//
//   termwise-torch VERSION train|translate DEVICE THREADS MPI_PLUG_IN
//
// with a Channel as descriptor kChannel. Each of its messages starts with a Reply, and kError is its last.
//
// Training:     -> mpi::Launch
//               <- kReady, operations a second
//               -> Job, folder, seconds (or 0 for no limit); only the first rank's job and time count
//               <- kProgress, share | kPoint, Point | kResumed, update   (only from the first rank)
//               <- kDone, Trained
// Translating:  <- kReady
//               -> Architecture, whether to be exact, the floats, the piece of each column
//               <- kReady
//     then      -> Call (kEncode), source words as in a file of token ids, where each sentence ends, slots
//     or        -> Call (kStep), [StepField][row], slots, asked rows and columns
//               <- kReady, [row][wanted] columns, their log-probabilities, those of the asked,
//                  [row][longest] looks, the same in the early layers
//
// The keys and values of each piece that was read or written stay on the device, in a slot that the caller
// chooses. The columns are the pieces that may be written, and one more.
#pragma once

#include <algorithm>
#include <cstdint>

namespace termwise::neural {

// Changes with anything in this folder.
constexpr const char* kProtocolVersion = "3";
constexpr int kChannel = 3;
// As a device, the code for a GPU run on the CPU, with LibTorch's own operators.
constexpr const char* kStandInDevice = "libtorch";

enum class Reply : uint8_t { kError /* with its cause */, kReady, kProgress, kPoint, kResumed, kDone };

// Of a learning curve. Losses are in nats for a piece.
struct Point {
  uint64_t update = 0;
  double training = 0;
  double dev = 0;
};

struct Trained {
  uint64_t updates = 0;
  double pieces_a_second = 0;
  bool averaged = false;
};

// The last column is the unknown piece, which a search may demand but never chooses. Its logit is this much
// too low, so it is neither among the best nor part of the softmax's sum.
constexpr float kUnknownPenalty = 256;

struct Call {
  enum class Kind : uint8_t { kEncode, kStep };

  Kind kind = Kind::kEncode;
  bool wants_looks = false;
  bool wants_looks_back = false;
  uint32_t slots = 0;    // how many have been given out so far
  uint32_t wanted = 0;   // of the best pieces, for each row
  uint32_t longest = 0;  // of the sources
};

// The last four are places in the list of slots: those of the prefix, its own last, and of its source.
enum StepField : uint8_t {
  kPiece,
  kLength,
  kOwnSlot,
  kOwnBegin,
  kOwnEnd,
  kSourceBegin,
  kSourceEnd,
  kStepFields
};

// For the looks of a Prefix. The last layer but one follows the words best (Garg et al., 2019).
constexpr uint32_t aligning_layer(uint32_t layers) { return std::max(layers, 2U) - 2; }
constexpr uint32_t kEarlyLayers = 2;

}  // namespace termwise::neural
