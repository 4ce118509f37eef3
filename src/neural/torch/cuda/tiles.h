// Small matrices that a warp holds in its registers, as the matrix units want them. A lane has two of a
// tile's rows, and shares them with three neighbours.
#pragma once

#include "warp.h"

namespace termwise::libtorch::cuda {

constexpr int kRowLanes = 4;

// Calls each(i) in a loop that is unrolled, so that arrays stay in registers.
template <int Count, class Each>
TERMWISE_DEVICE void times(const Each& each) {
  TERMWISE_UNROLL
  for (int i = 0; i < Count; ++i) each(i);
}

// In a tile. `half` is 0 or 1.
TERMWISE_DEVICE int own_row(int half) { return lane() / kRowLanes + half * kTile / 2; }

// Pairs of bfloat16. Products do not mind the order of the columns, so a lane takes eight neighbours.
template <int Width>
struct Tile {
  static constexpr int kWords = Width / kEight;
  static constexpr int kLoads = Width / (kEight * kRowLanes);

  uint32_t words[2][kWords];

  TERMWISE_DEVICE static int column_of(int part) { return (part * kRowLanes + lane() % kRowLanes) * kEight; }

  // The last row before `end` fills the tile.
  TERMWISE_DEVICE Tile(const Matrix& matrix, int first, int end, int column) {
    times<2>([&](int half) {
      const int row = first + own_row(half) < end ? first + own_row(half) : end - 1;
      times<kLoads>([&](int part) {
        const Quad quad = read(address_of(matrix, row, column + column_of(part)));
        times<4>([&](int i) { words[half][4 * part + i] = quad.words[i]; });
      });
    });
  }
};

// One row, to be added to all those of a tile.
template <int Width>
struct Bias {
  uint32_t words[Tile<Width>::kWords];

  TERMWISE_DEVICE Bias(const Matrix& floats, int column) {
    times<Tile<Width>::kLoads>([&](int part) {
      const Eight own = load(floats, 0, column + Tile<Width>::column_of(part));
      times<4>([&](int i) { words[4 * part + i] = as_halves(own[2 * i], own[2 * i + 1]); });
    });
  }
};

template <int Width>
TERMWISE_DEVICE Tile<Width> operator+(Tile<Width> tile, const Bias<Width>& bias) {
  times<2>([&](int half) {
    times<Tile<Width>::kWords>(
        [&](int w) { tile.words[half][w] = add_halves(tile.words[half][w], bias.words[w]); });
  });
  return tile;
}

// Of one row of each.
template <int Width>
TERMWISE_DEVICE float dot(const Tile<Width>& a, const Tile<Width>& b, int half) {
  float sum = 0;
  times<Tile<Width>::kWords>([&](int w) {
    sum += low_half(a.words[half][w]) * low_half(b.words[half][w]) +
           high_half(a.words[half][w]) * high_half(b.words[half][w]);
  });
  return sum_over(kRowLanes, sum);
}

// The products of each row of one tile with each row of another. A lane has four of each of its rows.
struct Square {
  float values[2][4] = {};

  template <int Width>
  TERMWISE_DEVICE Square(const Tile<Width>& rows, const Tile<Width>& columns) {
    times<Tile<Width>::kWords / 2>([&](int pair) {
      const int w = 2 * pair;
      const Quad left{{rows.words[0][w], rows.words[1][w], rows.words[0][w + 1], rows.words[1][w + 1]}};
      times<2>([&](int side) {
        multiply_add(left, columns.words[side][w], columns.words[side][w + 1], values[side]);
      });
    });
  }

  TERMWISE_DEVICE float& at(int half, int i) { return values[i / 2][2 * half + i % 2]; }
  TERMWISE_DEVICE static int column_of(int i) { return i / 2 * kTile / 2 + lane() % kRowLanes * 2 + i % 2; }
};

// A tile of floats.
template <int Width>
struct Sums {
  float values[Tile<Width>::kWords][4] = {};

  TERMWISE_DEVICE void add_product(const Square& weights, const Tile<Width>& tile) {
    Quad left;
    times<4>([&](int i) {
      left.words[i] = as_halves(weights.values[i / 2][i % 2 * 2], weights.values[i / 2][i % 2 * 2 + 1]);
    });
    times<Tile<Width>::kWords>([&](int w) {
      const uint32_t upper = transposed(tile.words[0][w]);
      multiply_add(left, upper, transposed(tile.words[1][w]), values[w]);
    });
  }

  TERMWISE_DEVICE void scale(int half, float factor) {
    times<2 * Tile<Width>::kWords>([&](int i) { values[i / 2][2 * half + i % 2] *= factor; });
  }

  TERMWISE_DEVICE void store_row(int half, float factor, const Matrix& matrix, int row, int column) const {
    times<Tile<Width>::kLoads>([&](int part) {
      store(eight([&](int i) { return values[4 * part + i / 2][2 * half + i % 2] * factor; }), matrix, row,
            column + Tile<Width>::column_of(part));
    });
  }
};

}  // namespace termwise::libtorch::cuda
