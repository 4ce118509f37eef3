// The model's part of a search: it answers the calls of plain/protocol.h, and knows nothing of beams.
#pragma once

#include <map>

#include "../plain/protocol.h"
#include "model.h"
#include "replayer.h"

namespace termwise::libtorch {

class Decoder {
 public:
  using Numbers = std::vector<int32_t>;

  // On the CPU.
  struct Answer {
    Tensor columns;  // of the best pieces
    Tensor floats;   // all the rest, one after another
  };

  // The first two must outlive it.
  Decoder(const Model& model, Replayer& replayer, const Numbers& columns);

  void encode(const neural::Call& call, std::span<const uint32_t> words, const Numbers& ends,
              const Numbers& slots);
  Answer step(const neural::Call& call, const Numbers& fields, const Numbers& slots, const Numbers& asked);

 private:
  // What the layers make of a step's rows.
  struct Results {
    Tensor states;  // [row][width]
    Tensor looks;   // [aligning or early layers][row][position]
  };

  Tensor staged(const Numbers& numbers) const;
  Tensor on_device(const Numbers& numbers) const;
  void make_room(const neural::Call& call);
  Results run_layers(const neural::Call& call, const Tensor& rows, int64_t longest) const;
  Results replay_layers(const neural::Call& call, const Numbers& fields);
  Tensor logits_of(const Tensor& states) const;

  const Model& model_;
  Replayer& replayer_;
  Tensor outputs_;  // [column][width]; filled up with columns that are never chosen
  Tensor biases_;   // [1][column]
  Tensor store_;    // [layer][slot][key and value]; rows that are filling write to the last slot
  Tensor list_;     // the step's slots, and room for more
  std::map<Replayer::Key, Results> replayed_;  // by their sizes
};

}  // namespace termwise::libtorch
