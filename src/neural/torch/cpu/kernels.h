// The kernels of the fused operations, forward and backward. Each is compiled for several instruction sets.
// Widths are multiples of kUnit, except that of the logits.
#pragma once

#include <cstddef>
#include <cstdint>

namespace termwise::libtorch::cpu {

constexpr size_t kUnit = 16;

// Floats, or bfloat16 if `half`. Null data stands for nothing.
struct Values {
  void* data = nullptr;
  bool half = false;
};

// Whether an element is dropped follows from its index and the seed, so no mask is stored.
struct Dropout {
  float rate = 0;
  uint32_t seed = 0;
};

struct Norm {
  size_t width;
  float epsilon;
  bool centres;
  bool keeps_sum;  // the stream that goes on is the sum, and not the normalised sum
  Dropout dropout;
  const float* gain;
  float* sum;      // written forward, and read backward
  float* moments;  // the same: each row's mean and inverse deviation
};
void normalize(const Norm& norm, const float* stream, Values product, const float* bias, const float* shift,
               float* next_stream, Values input, size_t begin, size_t end);
// Each array is a gradient. `totals` is added to: that of the bias, the gain and the shift.
void normalize_back(const Norm& norm, const float* next_stream, Values input, float* stream, Values product,
                    float* totals, size_t begin, size_t end);

struct Activate {
  enum class Kind : uint8_t { kNone, kRelu, kSwish };

  size_t width;
  Kind kind;
  Dropout dropout;
  Values product;
  const float* bias;
};
void activate(const Activate& how, Values out, size_t begin, size_t end);
void activate_back(const Activate& how, Values out, Values product, float* bias, size_t begin, size_t end);

struct Logits {
  size_t width;
  float smoothing;
  Values logits;
  const float* bias;
  const int32_t* labels;
};
// `totals` is added to: the smoothed loss, the plain loss, and from kUnit on the padded gradient of the bias.
void score(const Logits& scores, float* totals, size_t begin, size_t end);

// Queries, keys or values: all heads side by side in each row.
struct Heads {
  Values values;
  size_t first;  // the element at which the sentence's first row begins
  size_t stride;
  float* bias;
};

// Of one sentence.
struct Attention {
  size_t heads;
  size_t head_size;
  size_t queries;
  size_t keys;
  float scale;
  bool causal;
  const float* by_distance;  // may be null
  size_t reach;
  Dropout dropout;
  Heads query;
  Heads key;
  Heads value;
  float* weights;  // [head][key][padded(queries)]: written forward, and read backward
};
constexpr size_t padded(size_t size) { return (size + kUnit - 1) / kUnit * kUnit; }
void attend(const Attention& attention, const Heads& out);
// Each argument is a gradient. Those of the biases are added to.
void attend_back(const Attention& attention, const Heads& out, const Heads& query, const Heads& key,
                 const Heads& value);

constexpr size_t kLineUnit = 32;

// The rows of a product's left side, or the columns of its right. One of the steps is 1.
struct Factor {
  const float* values;
  size_t lines;
  size_t inner;
  size_t line_step;
  size_t inner_step;
  // The rounded form has room for a multiple of kLineUnit lines. Each word is a pair of 16-bit integers.
  bool in_panels;  // [panel][pair][line], and not [line][pair]; it must be on the right, or if inner_step > 1
  int32_t* words;
  float* scales;

  size_t pairs() const { return (inner + 1) / 2; }
};
// These two take lines from a multiple of kLineUnit.
void round_lines(const Factor& factor, size_t begin, size_t end);
void multiply_lines(const Factor& left, const Factor& right, float* out, size_t begin, size_t end);

bool has_bfloat16();

}  // namespace termwise::libtorch::cpu
