// The model's part of a search: it answers the calls of plain/protocol.h, and knows nothing of beams.
#pragma once

#include <map>

#include "../plain/protocol.h"
#include "model.h"

namespace termwise::libtorch {

class Decoder {
 public:
  using Numbers = std::vector<int32_t>;

  // On the CPU.
  struct Answer {
    Tensor columns;  // of the best pieces
    Tensor floats;   // all the rest, one after another
  };

  // The model must outlive it.
  Decoder(const Model& model, const Numbers& columns);

  void encode(const neural::Call& call, std::span<const uint32_t> words, const Numbers& ends,
              const Numbers& slots);
  Answer step(const neural::Call& call, const Numbers& fields, const Numbers& slots, const Numbers& asked);

 private:
  Tensor on_device(const Numbers& numbers) const;
  const Tensor& store_for(const neural::Call& call);
  Tensor log_probabilities(const Tensor& states) const;

  const Model& model_;
  Tensor outputs_;                     // [column][width]; filled up with columns that are never chosen
  Tensor biases_;                      // [column]
  std::map<uint32_t, Tensor> stores_;  // for each batch: [layer][slot][key and value]
};

}  // namespace termwise::libtorch
