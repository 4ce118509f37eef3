#include "neural/inspection/neighbours.h"

#include <algorithm>
#include <cmath>

#include "base/strings.h"

namespace termwise::neural {
namespace {

// Of length 1.
std::vector<float> unit(std::vector<float> vector) {
  const float length = std::sqrt(dot(vector, vector.data())) + 1e-20F;
  for (float& value : vector) value /= length;
  return vector;
}

std::vector<float> direction_of(const Weights& weights, PieceId piece) {
  std::vector<float> vector(weights.padded_width());
  weights.table.read(piece, 1, vector);
  return unit(std::move(vector));
}

// The fewest that spell it. A script without spaces has few pieces that start with one.
Pieces pieces_for(std::string_view word, const Subwords& subwords) {
  Pieces best;
  for (const bool after_space : {true, false}) {
    Pieces read = subwords.read(word, after_space);
    if (!subwords.knows(read)) read.clear();
    for (const Pieces& pieces : {subwords.spell(word, after_space), read}) {
      if (!pieces.empty() && (best.empty() || pieces.size() < best.size())) best = pieces;
    }
  }
  return best;
}

}  // namespace

std::vector<Neighbour> nearest_neighbours(const Weights& weights, const Subwords& subwords,
                                          std::string_view word, size_t count) {
  const Pieces own = pieces_for(word, subwords);
  if (own.empty()) return {};
  std::vector<float> sum(weights.padded_width());
  for (const PieceId piece : own)
    std::ranges::transform(sum, direction_of(weights, piece), sum.begin(), std::plus());
  const std::vector<float> mean = unit(std::move(sum));
  const std::vector<std::string> names = subwords.names(weights.shape);
  std::vector<Neighbour> all;
  for (PieceId piece = 0; piece < names.size(); ++piece) {
    if (!names[piece].empty() && !contains(own, piece))
      all.push_back({names[piece], dot(mean, direction_of(weights, piece).data())});
  }
  std::ranges::stable_sort(all, std::greater(), &Neighbour::cosine);
  all.resize(std::min(all.size(), count));
  return all;
}

}  // namespace termwise::neural
