// Where each parameter of a model lies in one array of floats.
#pragma once

#include <cstddef>
#include <vector>

#include "architecture.h"

namespace termwise::neural {

// A row-major matrix; for a linear layer, [output][input]. A vector is one row.
struct Region {
  enum class Use : uint8_t { kFixed, kTable, kRoles, kMatrix, kGain, kBias };

  size_t index = 0;  // in Layout::regions
  size_t offset = 0;
  size_t rows = 0;
  size_t columns = 0;
  Use use = Use::kFixed;

  size_t size() const { return rows * columns; }
};

class Layout {
 public:
  struct Affine {
    Region weight;
    Region bias;
  };
  struct Block {
    Affine norm;
    Affine in;  // gives query, key and value in self-attention, and the query in cross-attention
    Affine out;
  };
  struct Layer {
    Block self;
    Block cross;    // only in the decoder
    Affine memory;  // only in the decoder: keys and values of the encoder's output
    Block feed;
  };
  struct Stack {
    std::vector<Layer> layers;
    Affine last_norm;    // only with Architecture::norm_first
    Region by_distance;  // [key's position - query's + reach][head]
  };

  std::vector<Region> regions;
  size_t size = 0;
  Region table;
  Region output_bias;
  Region roles;
  Region positions;
  Stack encoder;
  Stack decoder;

  Layout() = default;
  // Each region begins at a multiple of `unit`, and the output layer has room for such a number of rows.
  explicit Layout(const Architecture& shape, size_t unit = 1) : shape_(shape), unit_(unit) {
    table = add(shape.pieces, shape.width, Use::kTable);
    size += (unit > 1 ? unit : 0) * shape.width;
    output_bias = add(1, shape.targets, Use::kBias);
    roles = add(kRoles, shape.width, Use::kRoles);
    positions = add(shape.positions, shape.width, Use::kFixed);
    encoder = stack(shape.encoder_layers, shape.encoder_inner, false);
    decoder = stack(shape.decoder_layers, shape.decoder_inner, true);
  }

 private:
  using Use = Region::Use;

  Region add(size_t rows, size_t columns, Use use) {
    const Region region{regions.size(), size, rows, columns, use};
    regions.resize(region.index + 1, region);  // GCC warns falsely of an overflow in push_back() here
    size += (region.size() + unit_ - 1) / unit_ * unit_;
    return region;
  }
  Region bias(size_t count) { return add(1, count, shape_.biases ? Use::kBias : Use::kFixed); }
  Affine norm() { return {add(1, shape_.width, Use::kGain), bias(shape_.width)}; }
  Affine linear(size_t outputs, size_t inputs) { return {add(outputs, inputs, Use::kMatrix), bias(outputs)}; }
  Block block(size_t outputs, size_t inputs) {
    return {norm(), linear(outputs, shape_.width), linear(shape_.width, inputs)};
  }

  Stack stack(size_t layers, size_t inner, bool decodes) {
    const size_t heads = shape_.heads_width();
    Stack result{std::vector<Layer>(layers), {}, {}};
    for (Layer& layer : result.layers) {
      layer.self = block(3 * heads, heads);
      if (decodes) layer.cross = block(heads, heads);
      if (decodes) layer.memory = linear(2 * heads, shape_.width);
      layer.feed = block(inner, inner);
    }
    if (shape_.norm_first) result.last_norm = norm();
    result.by_distance = add(shape_.reach > 0 ? 2 * shape_.reach + 1 : 0, shape_.heads, Use::kFixed);
    return result;
  }

  Architecture shape_;
  size_t unit_ = 1;
};

}  // namespace termwise::neural
