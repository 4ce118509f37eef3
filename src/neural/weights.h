// A model's parameters, laid out for the kernels. They are views: of a mapped file, or of a Packer's memory.
#pragma once

#include <vector>

#include "base/array_file.h"
#include "neural/kernels/kernels.h"
#include "neural/plain/architecture.h"

namespace termwise::neural {

// A padded vector for each piece: floats, or bytes with a scale for each vector.
struct Table {
  std::span<const float> floats;
  std::span<const int8_t> bytes;
  std::span<const float> scales;

  // Fills `out` with a piece's vector times `factor`.
  void read(PieceId piece, float factor, std::span<float> out) const;
};

// Attention or a feed-forward block, with its normalisation and its residual connection.
struct Block {
  Norm norm;
  Matrix in;  // gives query, key and value in self-attention, and the query in cross-attention
  Matrix out;
};

struct Layer {
  Block self;
  Block cross;    // only in the decoder
  Matrix memory;  // only in the decoder: keys and values of the encoder's output
  Block feed;
};

struct Stack {
  std::vector<Layer> layers;
  Norm last_norm;                      // only with Architecture::norm_first
  std::span<const float> by_distance;  // see Attention
};

// A rough, small copy of the output layer, which finds the few pieces that are worth scoring in full. Its
// logits are those of (state * spread), less dot(state, mean).
struct Screen {
  std::span<const PieceId> pieces;  // all that the model may write, one for each output
  std::span<const float> mean;
  std::span<const float> spread;
  float noise = 0;  // the standard error of a logit, for an input of length 1
  Matrix matrix;
};

// The heads as the kernels want them.
Heads padded_heads(const Architecture& shape, bool exact);

struct Weights {
  Architecture shape;
  Table table;
  std::span<const float> output_bias;
  std::span<const float> roles;      // [role][padded width]
  std::span<const float> positions;  // [position][padded width]; may be empty
  Stack encoder;
  Stack decoder;
  Screen screen;

  size_t padded_width() const { return round_up(shape.width); }
  bool is_exact() const { return table.bytes.empty(); }
  Heads heads() const { return padded_heads(shape, is_exact()); }

  void write(const Path& path) const;
};

class MappedWeights {
 public:
  explicit MappedWeights(const Path& path);
  const Weights& get() const { return weights_; }

 private:
  ArrayReader file_;
  Weights weights_;
};

}  // namespace termwise::neural
