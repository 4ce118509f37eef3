// From the decoder's states to the likeliest pieces. Reading the whole output layer would take longer than
// all other layers, so a four-bit copy ranks the pieces, and those that could be among the best, given its
// known error, are scored in full. The rest count roughly towards the softmax's sum.
#pragma once

#include "neural/predictions.h"

namespace termwise::neural {

class OutputLayer final : public Predictions {
 public:
  explicit OutputLayer(const Weights& weights) : weights_(weights) {}

  // Finds wanted[row] pieces for each row. The states must stay until the next call.
  void predict(const Activations& states, std::span<const size_t> wanted);

  std::span<const Choice> best(size_t row) const override { return rows_[row].best; }
  float log_probability(size_t row, PieceId piece) const override {
    return logit(row, piece) - rows_[row].log_sum;
  }
  float logit(size_t row, PieceId piece) const;

 private:
  struct Row {
    std::vector<Choice> best;
    float log_sum = 0;
  };

  void refine(size_t row, size_t wanted);

  const Weights& weights_;
  const Activations* states_ = nullptr;
  Activations spread_states_;
  Buffer<Summary> summaries_;
  std::vector<Row> rows_;
};

}  // namespace termwise::neural
