#include "rows.h"

#include <ATen/ops/zeros.h>

#include <array>

namespace termwise::libtorch {

PackedBatch::PackedBatch(const Batch& batch, const neural::Architecture& shape, int64_t unit,
                         at::Device device)
    : device_(device) {
  for (const Example& example : batch) {
    source_.push_back(source_.back() + example.source.size());
    target_.push_back(target_.back() + example.target.size());
  }
  source_rows_ = round_up(source_.back(), unit);
  target_rows_ = round_up(target_.back(), unit);
  numbers_ = at::zeros({Rows::kFields * (source_rows_ + target_rows_)},
                       at::dtype(at::kInt).pinned_memory(!device.is_cpu()));
  auto* sources = numbers_.data_ptr<int32_t>();
  int32_t* targets = sources + Rows::kFields * source_rows_;
  std::fill_n(targets + Rows::kExtra * target_rows_, target_rows_, -1);
  for (size_t s = 0; s < batch.size(); ++s) {
    const auto put = [s](int32_t* side, int64_t rows, const Begins& own, const Begins& other,
                         int32_t position, int32_t piece, int32_t extra) {
      const std::array values{piece, position, extra, own[s], own[s + 1], other[s], other[s + 1]};
      for (size_t field = 0; field < values.size(); ++field)
        side[field * rows + own[s] + position] = values[field];
    };
    for (int32_t i = 0; const uint32_t word : batch[s].source) {
      const uint32_t piece = word % (1U << neural::kRoleShift);
      if (piece >= shape.pieces) fail_on_ids();
      put(sources, source_rows_, source_, target_, i++, piece, word >> neural::kRoleShift);
    }
    uint32_t last = shape.start;
    for (int32_t i = 0; const uint32_t piece : batch[s].target) {
      if (piece >= shape.targets) fail_on_ids();
      put(targets, target_rows_, target_, source_, i++, std::exchange(last, piece), piece);
    }
  }
}

std::pair<Rows, Rows> PackedBatch::sides(const Tensor& copy) const {
  const int64_t middle = Rows::kFields * source_rows_;
  return {{source_, copy.slice(0, 0, middle).view({Rows::kFields, source_rows_})},
          {target_, copy.slice(0, middle).view({Rows::kFields, target_rows_})}};
}

}  // namespace termwise::libtorch
