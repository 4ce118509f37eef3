#include "neural/activations.h"

#include <algorithm>

#include "base/parallel.h"

namespace termwise::neural {
namespace {
// About two microseconds' work.
constexpr size_t kSmallestShare = 600'000;
}  // namespace

void share_out(size_t count, size_t cost, const std::function<void(size_t, size_t)>& body) {
  const size_t shares = std::min({count, count * cost / kSmallestShare, static_cast<size_t>(thread_count())});
  if (shares <= 1) return body(0, count);
  parallel_for(shares, [&](size_t i) { body(i * count / shares, (i + 1) * count / shares); });
}

void Activations::resize(size_t rows, size_t width) {
  rows_ = rows;
  width_ = width;
  floats_.resize(rows * width);
}

Operand Activations::operand_for(const Matrix& matrix) {
  if (matrix.storage != Storage::kFloat) {
    bytes_.resize(floats_.size());
    ranges_.resize(rows_);
    for (size_t row = 0; row < rows_; ++row) ranges_[row] = quantize((*this)[row], &bytes_[row * width_]);
  }
  return {rows_, floats_.data(), bytes_.data(), ranges_.data()};
}

void Activations::multiply(const Matrix& matrix, Finish finish, Activations& out) {
  const Operand operand = operand_for(matrix);
  if (finish != Finish::kAdd) out.resize(rows_, matrix.outputs());
  share_out(matrix.outputs() / kPanel, panel_cost(matrix, rows_), [&](size_t begin, size_t end) {
    neural::multiply(matrix, operand, begin, end, finish, out.floats_.data());
  });
}

}  // namespace termwise::neural
