// Padding, quantising and packing plain matrices into Weights.
#pragma once

#include <memory>

#include "neural/weights.h"

namespace termwise::neural {

// Row-major floats; for a linear layer, [output][input].
struct Dense {
  size_t rows = 0;
  size_t columns = 0;
  std::vector<float> values;

  Dense() = default;
  Dense(size_t rows, size_t columns) : rows(rows), columns(columns), values(rows * columns) {}
  std::span<float> operator[](size_t row) { return std::span(values).subspan(row * columns, columns); }
  std::span<const float> operator[](size_t row) const {
    return std::span(values).subspan(row * columns, columns);
  }
};

struct Linear {
  Dense weight;
  std::vector<float> bias;  // may be empty
};

// What it returns lives as long as it does.
class Packer {
 public:
  // `exact` keeps floats, and otherwise they become integers.
  explicit Packer(bool exact) : exact_(exact) {}

  Matrix matrix(const Linear& linear) { return matrix(linear, exact_ ? Storage::kFloat : Storage::kInt8); }
  Matrix matrix(const Linear& linear, Storage storage);
  Table table(const Dense& vectors);
  Screen screen(const Linear& output, std::vector<PieceId> pieces);
  // Each row is padded.
  std::span<const float> padded(const Dense& rows);

  template <class T>
  std::span<const T> own(std::vector<T> items) {
    const auto kept = std::make_shared<const std::vector<T>>(std::move(items));
    memory_.push_back(kept);
    return *kept;
  }

 private:
  bool exact_;
  std::vector<std::shared_ptr<const void>> memory_;
};

}  // namespace termwise::neural
