// A batch of rows on its way through the model, and its products with the weights.
#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <boost/core/noinit_adaptor.hpp>
#include <functional>
#include <vector>

#include "neural/kernels/kernels.h"

namespace termwise::neural {

// Starts on a cache line, and grows without being cleared.
template <class T>
using Buffer = std::vector<T, boost::noinit_adaptor<boost::alignment::aligned_allocator<T, 64>>>;

// Calls body(begin, end) on shares of `count` items, which idle threads may take. `cost` is each item's
// number of multiplications or so; too little work stays in one share.
void share_out(size_t count, size_t cost, const std::function<void(size_t, size_t)>& body);

class Activations {
 public:
  // The values are then undefined.
  void resize(size_t rows, size_t width);
  size_t rows() const { return rows_; }
  std::span<float> operator[](size_t row) { return {floats_.data() + row * width_, width_}; }
  std::span<const float> operator[](size_t row) const { return {floats_.data() + row * width_, width_}; }

  // The rows as they are now, in the form that `matrix` takes.
  Operand operand_for(const Matrix& matrix);
  void multiply(const Matrix& matrix, Finish finish, Activations& out);

 private:
  size_t rows_ = 0;
  size_t width_ = 0;
  Buffer<float> floats_;
  Buffer<int8_t> bytes_;
  Buffer<Range> ranges_;
};

// What a panel costs, for share_out(). Few rows wait for memory, and take as long as four.
inline size_t panel_cost(const Matrix& matrix, size_t rows) { return (rows + 4) * matrix.inputs() * kPanel; }

}  // namespace termwise::neural
