// A batch as the network reads it: a row for each piece, stacked without padding.
#pragma once

#include <ATen/core/Tensor.h>

#include "examples.h"

namespace termwise::libtorch {

using at::Tensor;

// The row at which each sentence begins, and then where the last one ends. Any later rows are filling.
using Begins = std::vector<int32_t>;

// One side of a batch.
struct Rows {
  enum Field : uint8_t {
    kPiece,
    kPosition,
    kExtra,  // a source piece's role, or the label of a target piece, which for filling is -1
    kBegin,  // these two bound the rows of its sentence, and for filling are equal
    kEnd,
    kOtherBegin,  // the same on the other side
    kOtherEnd,
    kFields
  };

  Begins begins{0};
  Tensor fields;  // [field][row], 32-bit integers on the device
};

// Both sides in one array, which reaches the device in one copy.
class PackedBatch {
 public:
  // Each side gets a multiple of `unit` rows. For a GPU the memory is pinned.
  PackedBatch(const Batch& batch, const neural::Architecture& shape, int64_t unit, at::Device device);

  const Tensor& numbers() const { return numbers_; }
  // Of the source and of the target.
  std::vector<int64_t> sizes() const { return {source_rows_, target_rows_}; }
  // `copy` is numbers() on the device.
  std::pair<Rows, Rows> sides(const Tensor& copy) const;
  std::pair<Rows, Rows> sides() const { return sides(numbers_.to(device_, at::kInt, true)); }

 private:
  at::Device device_;
  Begins source_{0};
  Begins target_{0};
  int64_t source_rows_;
  int64_t target_rows_;
  Tensor numbers_;
};

inline int64_t round_up(int64_t size, int64_t unit) { return (size + unit - 1) / unit * unit; }

}  // namespace termwise::libtorch
