// The arithmetic of a Transformer on a CPU. Each function is compiled for several instruction sets, and
// picks one at run time. A row's result never depends on the rows beside it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace termwise::neural {

// Rows of activations are padded with zeros to a multiple of this.
constexpr size_t kPanel = 64;
constexpr size_t round_up(size_t size, size_t unit = kPanel) { return (size + unit - 1) / unit * unit; }

// Each value is the number of inputs that share four bytes.
enum class Storage : uint8_t { kFloat = 1, kInt8 = 4, kInt4 = 8 };

// A linear layer, as panels of 64 outputs: [panel][group of inputs][output][4 bytes]. With kInt4, a group's
// first four inputs are the low halves of the bytes, and each half counts as the high half of an int8.
struct Matrix {
  Storage storage = Storage::kFloat;
  std::span<const int8_t> panels;
  std::span<const float> scales;           // these four are by output
  std::span<const int32_t> sums;           // of the integer weights
  std::span<const int32_t> negative_sums;  // of those below 0
  std::span<const float> bias;

  size_t outputs() const { return bias.size(); }
  size_t inputs() const { return panels.size() / outputs() / 4 * static_cast<size_t>(storage); }
};

// A row of floats is close to centre + step * byte.
struct Range {
  float centre;
  float step;
};
// How a byte is spelled depends on the instruction set, so only multiply() and screen() can read it.
Range quantize(std::span<const float> row, int8_t* bytes);

// Rows of Matrix::inputs() values: floats for a float matrix, or else bytes.
struct Operand {
  size_t rows;
  const float* floats;
  const int8_t* bytes;
  const Range* ranges;
};

// What becomes of a product: stored as it is, added to what is there, or stored after an activation.
enum class Finish : uint8_t { kStore, kAdd, kRelu, kSwish, kGelu };

// Computes the panels from `begin` to `end`. `out` is [row][output].
void multiply(const Matrix& matrix, const Operand& operand, size_t begin, size_t end, Finish finish,
              float* out);

// A panel of logits in brief.
struct Summary {
  static constexpr float kStepsPerUnit = 16;

  float best;
  float sum;              // of exp(logit - best)
  uint8_t below[kPanel];  // (best - logit) * kStepsPerUnit, up to 255
};
// Like multiply(). `out` is [row][panel].
void screen(const Matrix& matrix, const Operand& operand, size_t begin, size_t end, Summary* out);

struct Norm {
  std::span<const float> gain;
  std::span<const float> bias;  // empty for RMS normalisation, which does not centre either
};
// `width` is the row's size without its padding. `out` may be `row`.
void normalize(const Norm& norm, size_t width, float epsilon, const float* row, float* out);

float dot(std::span<const float> row, const float* other);
float dot(std::span<const float> row, const int8_t* other);

// Queries, keys and values are [dimension][head], so that each vector lane stays with one head and no sum
// runs across lanes.
struct Heads {
  uint32_t count = 0;   // a power of two
  uint32_t width = 0;   // of all heads together; a multiple of 8 * lanes()
  bool exact = false;   // keys and values are kept as floats, not as bfloat16
  uint32_t unused = 0;  // the last so many only fill up the count

  size_t lanes() const { return count < 16 ? 16 : count; }
  // What one position's key and value take, in floats.
  size_t kept_size() const { return exact ? 2 * width : width; }
};

// Puts a key and the value that follows it into the form that attend() reads.
void keep(const Heads& heads, const float* key_and_value, float* kept);

struct Attention {
  const float* query;
  std::span<const float* const> positions;  // each, plus `offset`, is what keep() wrote
  size_t offset = 0;
  // Added to the scores: [distance][Heads::lanes()], with distance 0 in the middle. May be empty.
  std::span<const float> by_distance;
  size_t position = 0;       // of the query
  float* looks = nullptr;    // if not null, each position's weights in all heads are added here
  float* by_head = nullptr;  // if not null, gets the weights: [position][Heads::lanes()]
};
// `scratch` holds Heads::lanes() floats for each position.
void attend(const Heads& heads, const Attention& attention, float* scratch, float* out);

}  // namespace termwise::neural
