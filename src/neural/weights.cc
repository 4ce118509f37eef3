#include "neural/weights.h"

#include <bit>

namespace termwise::neural {
namespace {

constexpr ArrayFormat kFormat{"transformer", 1};

// The file's order, for reading and writing alike. `visit` takes spans and plain values.
template <class Visit>
void for_each_array(Weights& weights, const Visit& visit) {
  const auto each = [&](auto&... fields) { (visit(fields), ...); };
  const auto matrix = [&](Matrix& m) {
    each(m.storage, m.panels, m.scales, m.sums, m.negative_sums, m.bias);
  };
  each(weights.shape, weights.output_bias, weights.roles, weights.positions);
  each(weights.table.floats, weights.table.bytes, weights.table.scales);
  for (Stack* stack : {&weights.encoder, &weights.decoder}) {
    uint64_t layers = stack->layers.size();
    each(layers, stack->last_norm.gain, stack->last_norm.bias, stack->by_distance);
    stack->layers.resize(layers);
    for (Layer& layer : stack->layers) matrix(layer.memory);
    for (Layer& layer : stack->layers) {
      for (Block* block : {&layer.self, &layer.cross, &layer.feed}) {
        each(block->norm.gain, block->norm.bias);
        matrix(block->in);
        matrix(block->out);
      }
    }
  }
  Screen& screen = weights.screen;
  each(screen.pieces, screen.mean, screen.spread, screen.noise);
  matrix(screen.matrix);
}

}  // namespace

void Table::read(PieceId piece, float factor, std::span<float> out) const {
  const size_t at = piece * out.size();
  if (bytes.empty()) {
    for (size_t i = 0; i < out.size(); ++i) out[i] = floats[at + i] * factor;
  } else {
    const float scale = scales[piece] * factor;
    for (size_t i = 0; i < out.size(); ++i) out[i] = bytes[at + i] * scale;
  }
}

Heads padded_heads(const Architecture& shape, bool exact) {
  Heads heads{.count = std::bit_ceil(shape.heads), .exact = exact};
  heads.unused = heads.count - shape.heads;
  heads.width = round_up(heads.count * shape.head_size, 8 * heads.lanes());
  return heads;
}

void Weights::write(const Path& path) const {
  ArrayWriter file(path, kFormat);
  Weights views = *this;
  for_each_array(views, [&]<class T>(const T& field) {
    if constexpr (std::ranges::range<T>) {
      file.add(field);
    } else {
      file.add(std::span(&field, 1));
    }
  });
  file.commit();
}

MappedWeights::MappedWeights(const Path& path) : file_(path, kFormat) {
  for_each_array(weights_, [&]<class T>(T& field) {
    if constexpr (std::ranges::range<T>) {
      field = file_.next<typename T::value_type>();
    } else {
      const std::span<const T> one = file_.next<T>();
      if (one.size() != 1) file_.fail_damaged();
      field = one[0];
    }
  });
}

}  // namespace termwise::neural
