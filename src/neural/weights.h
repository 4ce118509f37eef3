// The parameters of an encoder-decoder Transformer (Vaswani et al., 2017), laid out for the kernels. They are
// views: of a mapped file, or of a Packer's memory.
#pragma once

#include <vector>

#include "base/array_file.h"
#include "neural/kernels/kernels.h"

namespace termwise::neural {

using PieceId = uint32_t;

// A padded vector for each piece: floats, or bytes with a scale for each vector.
struct Table {
  std::span<const float> floats;
  std::span<const int8_t> bytes;
  std::span<const float> scales;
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
  Norm last_norm;                      // only with Shape::norm_first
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

// Stored as it is, so it has no padding.
struct Shape {
  uint32_t width = 0;
  uint32_t heads = 0;        // as in Heads
  uint32_t heads_width = 0;  // as in Heads
  uint32_t longest = 0;      // the positions that it was trained for
  float epsilon = 0;
  float embedding_scale = 1;
  PieceId start = 0;  // the decoder's first input
  PieceId end = 0;
  Finish activation = Finish::kRelu;
  bool norm_first = false;
  bool shares_source = false;  // the source table is the target's
  bool shares_output = false;  // the output table is the target's
};

struct Weights {
  Shape shape;
  Table source;
  Table target;
  Table output;
  std::span<const float> output_bias;
  std::span<const float> positions;  // [position][padded width]; may be empty
  Stack encoder;
  Stack decoder;
  Screen screen;

  size_t padded_width() const { return round_up(shape.width); }
  bool is_exact() const { return target.bytes.empty(); }
  Heads heads() const { return {shape.heads, shape.heads_width, is_exact()}; }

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
