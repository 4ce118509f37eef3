// From Parameters to the Weights that the kernels read.
#include <algorithm>

#include "neural/parameters.h"

namespace termwise::neural {
namespace {

class ModelPacker {
 public:
  ModelPacker(const Parameters& parameters, bool exact)
      : parameters_(parameters),
        shape_(parameters.shape),
        packer_(exact),
        heads_(padded_heads(shape_, exact)) {}

  // The result lives as long as this does.
  Weights pack(std::vector<PieceId> writable) {
    const Layout& layout = parameters_.layout;
    const Dense& table = parameters_[layout.table];
    Linear output{Dense(shape_.targets, shape_.width), parameters_[layout.output_bias].values};
    std::copy_n(table[shape_.output_begin].begin(), output.weight.values.size(),
                output.weight.values.begin());
    return {shape_,
            packer_.table(table),
            parameters_[layout.output_bias].values,
            packer_.padded(parameters_[layout.roles]),
            packer_.padded(parameters_[layout.positions]),
            stack(layout.encoder),
            stack(layout.decoder),
            packer_.screen(output, std::move(writable))};
  }

 private:
  Linear linear(const Layout::Affine& affine) const {
    return {parameters_[affine.weight], parameters_[affine.bias].values};
  }

  Norm norm(const Layout::Affine& affine) {
    return {packer_.padded(parameters_[affine.weight]),
            shape_.biases ? packer_.padded(parameters_[affine.bias]) : std::span<const float>()};
  }

  // From [head][dimension] to the order of Heads.
  size_t place(size_t index) const {
    return index % shape_.head_size * heads_.count + index / shape_.head_size;
  }

  // Projections into the heads, one after another. The first is multiplied by `scale`.
  Matrix into_heads(const Layout::Affine& affine, float scale) {
    const Linear plain = linear(affine);
    const size_t each = shape_.heads_width();
    const size_t rows = plain.weight.rows / each * heads_.width;
    Linear result{Dense(rows, shape_.width), std::vector<float>(rows)};
    for (size_t row = 0; row < plain.weight.rows; ++row) {
      const size_t to = row / each * heads_.width + place(row % each);
      const float factor = row < each ? scale : 1;
      for (size_t i = 0; i < shape_.width; ++i) result.weight[to][i] = factor * plain.weight[row][i];
      result.bias[to] = factor * plain.bias[row];
    }
    return packer_.matrix(result);
  }

  Block attention(const Layout::Block& block) {
    const Linear plain = linear(block.out);
    Linear out{Dense(shape_.width, heads_.width), plain.bias};
    for (size_t row = 0; row < shape_.width; ++row) {
      for (size_t i = 0; i < plain.weight.columns; ++i) out.weight[row][place(i)] = plain.weight[row][i];
    }
    return {norm(block.norm), into_heads(block.in, shape_.attention_scale), packer_.matrix(out)};
  }

  std::span<const float> by_distance(const Dense& plain) {
    Dense lanes(plain.rows, heads_.lanes());
    for (size_t row = 0; row < plain.rows; ++row) {
      for (size_t lane = 0; lane < heads_.lanes(); ++lane) {
        if (lane % heads_.count < shape_.heads) lanes[row][lane] = plain[row][lane % heads_.count];
      }
    }
    return packer_.own(std::move(lanes.values));
  }

  Stack stack(const Layout::Stack& plain) {
    Stack result{.by_distance = by_distance(parameters_[plain.by_distance])};
    if (shape_.norm_first) result.last_norm = norm(plain.last_norm);
    for (const Layout::Layer& from : plain.layers) {
      Layer& layer = result.layers.emplace_back();
      layer.self = attention(from.self);
      if (from.memory.weight.size() > 0) {
        layer.cross = attention(from.cross);
        layer.memory = into_heads(from.memory, 1);
      }
      layer.feed = {norm(from.feed.norm), packer_.matrix(linear(from.feed.in)),
                    packer_.matrix(linear(from.feed.out))};
    }
    return result;
  }

  const Parameters& parameters_;
  const Architecture& shape_;
  Packer packer_;
  Heads heads_;
};

}  // namespace

void write_weights(const Path& path, const Parameters& parameters, std::vector<PieceId> writable,
                   bool exact) {
  ModelPacker(parameters, exact).pack(std::move(writable)).write(path);
}

}  // namespace termwise::neural
