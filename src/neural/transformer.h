// The forward pass on a CPU. Rows of all sentences are stacked without padding, and each row's result is the
// same in any batch.
#pragma once

#include "neural/output_layer.h"
#include "neural/stepper.h"

namespace termwise::neural {

// The working memory of one batch. Many may share the same weights.
class Transformer final : public Stepper {
 public:
  // The weights of each attention in turn: [attention][row][position * Heads::lanes() + head].
  using Trace = std::vector<std::vector<std::vector<float>>>;

  explicit Transformer(const Weights& weights)
      : weights_(weights), heads_(weights.heads()), output_(weights) {}

  std::vector<Encoding> encode(std::span<const Source* const> sentences) override;
  const OutputLayer& step(std::span<const Row> rows) override;
  // From now on, each attention is added to the trace.
  void record(Trace* trace) { trace_ = trace; }

 private:
  void embed(PieceId piece, size_t position, std::span<float> out) const;
  void normalize_rows(const Norm& norm, Activations& out);
  template <class Inner>
  void run(const Block& block, Finish finish, const Inner& inner);
  template <class Describe>
  Activations& attend_rows(const Describe& describe);
  void feed_forward(const Block& block);

  const Weights& weights_;
  Heads heads_;
  Activations states_;
  Activations normalized_;
  Activations projected_;
  Activations attended_;
  Buffer<float> kept_;
  std::vector<const float*> positions_;
  OutputLayer output_;
  Trace* trace_ = nullptr;
};

// The weights must outlive it.
Runtime cpu_runtime(const Weights& weights);

}  // namespace termwise::neural
