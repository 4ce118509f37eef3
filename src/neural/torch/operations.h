// The steps of a Transformer. The rows of all sentences are stacked without
// padding. This class does them with LibTorch's own operators, on any device.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "../plain/layout.h"
#include "rows.h"

namespace termwise::libtorch {

// A region of an array of floats, as a matrix.
inline Tensor view_of(const Tensor& all, const neural::Region& region) {
  return all.narrow(0, region.offset, region.size())
      .view({static_cast<int64_t>(region.rows), static_cast<int64_t>(region.columns)});
}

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
  Rows queries;
  Rows keys;
  bool causal = false;
  Tensor by_distance;  // may be undefined
};

struct Loss {
  Tensor smoothed;  // these two are sums over the rows
  Tensor plain;
};

struct Scores {
  Tensor losses;         // the two of Loss
  Tensor bias_gradient;  // [column]
};

// The likeliest columns of each row, the best first.
struct Choices {
  Tensor logs;      // [row][wanted]: their log-probabilities
  Tensor columns;   // the same, 32-bit integers
  Tensor log_sums;  // [row]: what a logit is more than its log-probability
};

// The keys and values that each row of a search attends to.
struct Kept {
  Product store;  // [slot][key and value]
  Tensor slots;   // this and the next three are 32-bit integers
  Tensor begins;  // [row]: these two are places in `slots`
  Tensor ends;
  Tensor positions;    // [row]
  Tensor by_distance;  // may be undefined
  // [row][position]. If it is defined, it gets the weights of all heads added.
  Tensor looks;
};

class Operations {
 public:
  Operations(const neural::Architecture& shape, at::ScalarType type) : shape_(shape), type_(type) {}
  virtual ~Operations() = default;

  // That of the matrix products.
  at::ScalarType type() const { return type_; }

  // Of two matrices, or of two stacks of them. Only the former has a gradient.
  virtual Tensor multiply(const Tensor& left, const Tensor& right) const;
  // Adds `product`, if it is defined, after dropout, and normalises the sum.
  virtual State add_and_normalize(const Tensor& stream, const Product& product, const Tensor& gain,
                                  const Tensor& shift, float dropout) const;
  virtual Tensor activate(const Product& product, std::optional<neural::Activation> activation,
                          float dropout) const;
  // `own` holds the queries. Keys and values follow them, unless `memory` is defined and holds those.
  virtual Tensor attend(const Product& own, const Product& memory, const Pattern& pattern,
                        float dropout) const;
  // Has no gradient. The first columns of `own` are the queries.
  virtual Tensor attend_kept(const Product& own, const Kept& kept) const;
  // Replaces the logits by the gradient of the label-smoothed cross-entropy. A row with a negative label
  // counts for nothing.
  virtual Scores score(const Product& logits, const Tensor& labels, float smoothing) const;
  virtual Choices choose(const Product& logits, int64_t wanted) const;
  // Whether score() wants further columns, up to a round number. Their gradient is zero.
  virtual bool pads_logits() const { return false; }
  // Whether all that it asks of the device follows from the sizes of its tensors. See Replayer.
  virtual bool can_be_replayed() const { return false; }

 protected:
  neural::Architecture shape_;
  at::ScalarType type_;
};

}  // namespace termwise::libtorch
