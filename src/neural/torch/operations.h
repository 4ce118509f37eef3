// The steps of a Transformer. The rows of all sentences are stacked without
// padding. This class does them with LibTorch's own operators, on any device.
#pragma once

#include <ATen/core/Tensor.h>

#include <memory>
#include <optional>
#include <vector>

#include "../plain/layout.h"

namespace termwise::training {

using at::Tensor;

// A region of an array of floats, as a matrix.
inline Tensor view_of(const Tensor& all, const neural::Region& region) {
  return all.narrow(0, region.offset, region.size())
      .view({static_cast<int64_t>(region.rows), static_cast<int64_t>(region.columns)});
}

// The row at which each sentence begins, and then where the last one ends. Any later rows are filling.
using Begins = std::vector<int32_t>;

// A matrix product whose bias is still to be added.
struct Product {
  Tensor values;  // [row][column], in the type of the products
  Tensor bias;    // [1][column], floats
};

struct State {
  Tensor stream;  // [row][width], floats: what residual connections add to
  Tensor input;   // the same, normalised, in the type of the products
};

struct Pattern {
  Begins queries;
  Begins keys;
  bool causal = false;
  Tensor by_distance;  // may be undefined
};

struct Loss {
  Tensor smoothed;  // these two are sums over the rows
  Tensor plain;
};

class Operations {
 public:
  Operations(const neural::Architecture& shape, at::ScalarType type) : shape_(shape), type_(type) {}
  virtual ~Operations() = default;

  // That of the matrix products.
  at::ScalarType type() const { return type_; }

  // Of two matrices, or of two stacks of them. Only the former has a gradient.
  virtual Tensor multiply(const Tensor& left, const Tensor& right) const { return left.matmul(right); }
  // Adds `product`, if it is defined, after dropout, and normalises the sum.
  virtual State add_and_normalize(const Tensor& stream, const Product& product, const Tensor& gain,
                                  const Tensor& shift, float dropout) const;
  virtual Tensor activate(const Product& product, std::optional<neural::Activation> activation,
                          float dropout) const;
  // `own` holds the queries. Keys and values follow them, unless `memory` is defined and holds those.
  virtual Tensor attend(const Product& own, const Product& memory, const Pattern& pattern,
                        float dropout) const;
  // Replaces the logits by the gradient of `weight` times the label-smoothed cross-entropy, and adds its sum
  // over the rows to `bias_gradient`. A row with a negative label counts for nothing.
  virtual Loss score(const Product& logits, const Tensor& labels, float smoothing, float weight,
                     const Tensor& bias_gradient) const;

 protected:
  neural::Architecture shape_;
  at::ScalarType type_;
};

// How matrices are multiplied. With kInt16 they are stored as floats.
enum class Precision : uint8_t { kFloat32, kBFloat16, kInt16 };

// The same steps, each as one pass of the project's own kernels where the shape allows. Only for the CPU.
std::unique_ptr<Operations> fused_operations(const neural::Architecture& shape, Precision precision);
bool cpu_has_bfloat16();

}  // namespace termwise::training
