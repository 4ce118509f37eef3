// The model's part of a search, which is all that differs between devices.
#pragma once

#include <functional>

#include "neural/annotation.h"
#include "neural/predictions.h"

namespace termwise::neural {

// What the decoder reads of a source sentence.
struct Encoding {
  Buffer<float> kept;                   // on the CPU: [layer][position][key and value]
  std::vector<const float*> positions;  // in the first layer
  std::vector<DeviceSlot> slots;        // on another device: one for each position
};

// Serves one batch, on one thread at a time. It must outlive its encodings, and the prefixes that it was
// given.
class Stepper {
 public:
  struct Row {
    const Encoding* source;
    Prefix* prefix;  // all earlier prefixes have had their step
    size_t wanted;   // how many of the best pieces to find
    bool wants_looks = false;
    bool wants_looks_back = false;
  };

  virtual ~Stepper() = default;

  // Whether its predictions know only the best pieces, and those in Prefix::asked.
  virtual bool must_be_asked() const { return false; }
  virtual std::vector<Encoding> encode(std::span<const Source* const> sentences) = 0;
  // The result holds until the next call of either function.
  virtual const Predictions& step(std::span<const Row> rows) = 0;
};

// A model on a device, and how much that device should be given at once.
struct Runtime {
  Architecture shape;
  std::function<std::unique_ptr<Stepper>()> make_stepper;
  size_t decoder_rows;
  size_t encoder_rows;
  size_t source_pieces;  // bounds a batch's memory for keys and values
  size_t few_sentences;  // a further batch pays only for more than these
  size_t most_batches;
};

}  // namespace termwise::neural
