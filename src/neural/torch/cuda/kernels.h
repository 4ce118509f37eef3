// The kernels of the fused operations on a GPU, forward and backward. Each struct holds the arguments of one.
// A warp of 32 lanes does each piece of work, and a lane takes kEight neighbouring columns at a time. So
// widths are multiples of that, and rows begin at multiples of 16 bytes.
#pragma once

#include <cstdint>
#include <variant>

namespace termwise::libtorch::cuda {

constexpr int kLanes = 32;
constexpr int kEight = 8;
constexpr int kChunk = kLanes * kEight;
constexpr int kTile = 16;

// Floats, or bfloat16 if `half`. Null data stands for nothing.
struct Matrix {
  void* data = nullptr;
  int stride = 0;
  bool half = false;
};

// Whether an element is dropped follows from its place and the seed, so no mask is stored.
struct Dropout {
  float rate = 0;
  const int32_t* seed = nullptr;  // on the device, so that each replay has a new one
};

struct Norm {
  int width;
  float epsilon;
  bool centres;
  bool keeps_sum;  // the stream that goes on is the sum, and not the normalised sum
  Dropout dropout;
  Matrix gain;
  Matrix sum;      // written forward, and read backward
  float* moments;  // the same: each row's mean and inverse deviation
};

// A warp for each row.
struct Normalize : Norm {
  Matrix stream;
  Matrix product;
  Matrix bias;
  Matrix shift;
  Matrix next_stream;
  Matrix input;
};

// A warp for each strip of rows. Each matrix is a gradient.
struct NormalizeBack : Norm {
  static constexpr int kStrip = 4;

  Matrix next_stream;
  Matrix input;
  Matrix stream;
  Matrix product;
  Matrix totals;  // [strip][those of the bias, the gain and the shift]
};

struct Activation {
  enum class Kind : uint8_t { kRelu, kSwish, kGelu, kNone };

  int width;
  int chunks;
  Kind kind;
  Dropout dropout;
  Matrix product;
  Matrix bias;
};

// A warp for each chunk of a row.
struct Activate : Activation {
  Matrix out;
};

// A warp for each chunk of a strip of rows. Each matrix is a gradient.
struct ActivateBack : Activation {
  static constexpr int kStrip = 16;

  Matrix out;
  Matrix inner;
  Matrix totals;  // [strip][column]: that of the bias
};

// A warp for each row.
struct Logits {
  int width;  // of those that count; the matrix may be wider
  Matrix logits;
  Matrix bias;
};

struct Choose : Logits {
  int wanted;
  float* logs;  // these two are [row][wanted]
  int32_t* columns;
  float* log_sums;  // [row]
};

struct Score : Logits {
  float smoothing;
  const int32_t* labels;
  float* losses;  // [row][smoothed, plain]
};

// For each row of one side, the rows that it meets on the other.
struct Meetings {
  const int32_t* begins;
  const int32_t* ends;
  const int32_t* positions;  // of the row itself
};

// A warp for each chunk of a row, in which a group of lanes has each head. It goes through the rows that
// it meets one by one.
struct Attention {
  int width;
  int chunks;
  int head_size;  // a power of two, from kEight to kChunk
  float scale;
  bool causal;
  const float* by_distance;  // may be null
  int reach;
  Dropout dropout;
  Matrix query;
  Matrix key;  // its bias would add the same to all scores of a query
  Matrix value;
  Matrix query_bias;
  Matrix value_bias;
  Meetings of_queries;
  const int32_t* slots;  // if not null, a query meets the rows that are listed here
  Matrix out;            // these two are written forward, and read backward
  float* log_sums;       // [query][head]
};

struct Attend : Attention {};

// After Attend.
struct Weigh : Attention {
  int longest;
  float* weights;  // [query][head][position], as far as there are keys
};

struct AttendBackToQueries : Attention {
  Matrix of_out;  // these two are gradients
  Matrix of_query;
  float* means;  // [query][head]: of the weights' gradients
};

// After AttendBackToQueries, and for the rows of the keys.
struct AttendBackToKeys : Attention {
  Meetings of_keys;
  Matrix of_out;
  const float* means;
  Matrix of_key;
  Matrix of_value;
};

// The same on the matrix units, with a warp for each head of each kTile rows. It needs bfloat16, heads of 32
// or 64, and no slots.
template <class Arguments>
struct InTiles : Arguments {
  int rows;
};

using Kernel = std::variant<Normalize, NormalizeBack, Activate, ActivateBack, Choose, Score, Attend, Weigh,
                            AttendBackToQueries, AttendBackToKeys, InTiles<Attend>,
                            InTiles<AttendBackToQueries>, InTiles<AttendBackToKeys>>;

// Returns null, or the cause of a failure. `stream` is a cudaStream_t.
const char* launch_on(void* stream, const Kernel& kernel, int warps);

}  // namespace termwise::libtorch::cuda
