#include "neural/packer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

#include "base/parallel.h"

namespace termwise::neural {
namespace {

constexpr float kLeastScale = 1e-20F;
// Sixteen levels lose least of a normal distribution when they are this many deviations apart.
constexpr float kInt4Step = 0.34F;

float root_mean_square(std::span<const float> row) {
  return std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0) / row.size());
}

// The value of 1 in an int8.
float scale_of(std::span<const float> row, Storage storage) {
  float largest = kLeastScale;
  for (const float value : row) largest = std::max(largest, std::abs(value));
  if (storage == Storage::kInt8) return largest / 127;
  // An outlier may lose a quarter of its size, but no more.
  return std::max(kInt4Step * root_mean_square(row), largest / 10) / 16;
}

int to_integer(float value, float scale, Storage storage) {
  if (storage == Storage::kInt8) return static_cast<int>(std::lrint(value / scale));
  return 16 * std::clamp(static_cast<int>(std::lrint(value / scale / 16)), -8, 7);
}

}  // namespace

Matrix Packer::matrix(const Linear& linear, Storage storage) {
  const Dense& weight = linear.weight;
  const size_t outputs = round_up(weight.rows);
  const auto per_group = static_cast<size_t>(storage);
  const size_t groups = round_up(weight.columns) / per_group;
  std::vector<int8_t> panels(outputs * groups * 4);
  std::vector<float> scales(outputs, 1);
  std::vector<int32_t> sums(outputs);
  std::vector<int32_t> negative_sums(outputs);
  parallel_blocks(weight.rows, kPanel, [&](size_t begin, size_t end) {
    for (size_t output = begin; output < end; ++output) {
      const std::span<const float> row = weight[output];
      if (storage != Storage::kFloat) scales[output] = scale_of(row, storage);
      for (size_t i = 0; i < row.size(); ++i) {
        int8_t* group =
            &panels[4 * (begin * groups + (i >> std::countr_zero(per_group)) * kPanel + output - begin)];
        if (storage == Storage::kFloat) {
          std::memcpy(group, &row[i], 4);
          continue;
        }
        const int value = to_integer(row[i], scales[output], storage);
        sums[output] += value;
        negative_sums[output] += std::min(value, 0);
        const bool low_half = storage == Storage::kInt4 && i % 8 < 4;
        group[i % 4] = static_cast<int8_t>(group[i % 4] | (low_half ? (value >> 4) & 15 : value));
      }
    }
  });
  std::vector<float> bias = linear.bias;
  bias.resize(outputs);
  return {storage,
          own(std::move(panels)),
          own(std::move(scales)),
          own(std::move(sums)),
          own(std::move(negative_sums)),
          own(std::move(bias))};
}

std::span<const float> Packer::padded(const Dense& rows) {
  Dense wider(rows.rows, round_up(rows.columns));
  for (size_t row = 0; row < rows.rows; ++row) std::ranges::copy(rows[row], wider[row].begin());
  return own(std::move(wider.values));
}

Table Packer::table(const Dense& vectors) {
  if (exact_) return {.floats = padded(vectors)};
  const size_t width = round_up(vectors.columns);
  std::vector<int8_t> bytes(vectors.rows * width);
  std::vector<float> scales(vectors.rows);
  for (size_t row = 0; row < vectors.rows; ++row) {
    scales[row] = scale_of(vectors[row], Storage::kInt8);
    for (size_t i = 0; i < vectors.columns; ++i)
      bytes[row * width + i] = static_cast<int8_t>(to_integer(vectors[row][i], scales[row], Storage::kInt8));
  }
  return {.bytes = own(std::move(bytes)), .scales = own(std::move(scales))};
}

Screen Packer::screen(const Linear& output, std::vector<PieceId> pieces) {
  const size_t width = output.weight.columns;
  Dense mean(1, width);
  Dense spread(1, width);
  for (const PieceId piece : pieces) {
    for (size_t i = 0; i < width; ++i) mean[0][i] += output.weight[piece][i] / pieces.size();
  }
  Linear rough{Dense(pieces.size(), width), std::vector<float>(round_up(pieces.size()), -1e30F)};
  for (size_t row = 0; row < pieces.size(); ++row) {
    rough.bias[row] = output.bias[pieces[row]];
    for (size_t i = 0; i < width; ++i) {
      const float centred = rough.weight[row][i] = output.weight[pieces[row]][i] - mean[0][i];
      spread[0][i] += centred * centred / pieces.size();
    }
  }
  for (float& value : spread.values) value = std::max(std::sqrt(value), kLeastScale);
  double squared_error = 0;
  for (size_t row = 0; row < pieces.size(); ++row) {
    for (size_t i = 0; i < width; ++i) rough.weight[row][i] /= spread[0][i];
    if (exact_) continue;
    const float scale = scale_of(rough.weight[row], Storage::kInt4);
    for (const float value : rough.weight[row])
      squared_error += std::pow(value - scale * to_integer(value, scale, Storage::kInt4), 2);
  }
  return {own(std::move(pieces)), padded(mean), padded(spread),
          static_cast<float>(std::sqrt(squared_error / rough.weight.values.size())),
          matrix(rough, exact_ ? Storage::kFloat : Storage::kInt4)};
}

}  // namespace termwise::neural
