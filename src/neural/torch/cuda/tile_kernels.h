// Attention on the matrix units. A warp has one head of kTile rows, whichever sentences they are of, and goes
// through all the rows that any of them meets. The rest is as in attention_kernels.h.
#pragma once

#include "attention_kernels.h"
#include "tiles.h"

namespace termwise::libtorch::cuda {

// A warp's rows.
class Strip {
 public:
  TERMWISE_DEVICE Strip(const Attention& attention, const Meetings& meetings, int rows, int warp,
                        bool of_keys)
      : k_(attention),
        heads_(attention.width / attention.head_size),
        rows_(rows),
        sign_(of_keys ? -1 : 1),
        first_(warp / heads_ * kTile),
        head_(warp % heads_),
        column(head_ * attention.head_size) {
    times<2>([&](int half) {
      const int own = row(half);
      begins_[half] = meetings.begins[own];
      ends_[half] = meetings.ends[own];
      if (!k_.causal || begins_[half] == ends_[half]) return;
      (of_keys ? begins_[half] : ends_[half]) = of_keys ? own : own + 1;
    });
    // Only filling, which comes last, meets nothing.
    begin = k_.causal && of_keys ? first_ : meetings.begins[first_];
    end =
        static_cast<int>(highest_over(kLanes, static_cast<float>(ends_[0] > ends_[1] ? ends_[0] : ends_[1])));
  }

  TERMWISE_DEVICE bool has(int half) const { return first_ + own_row(half) < rows_; }
  TERMWISE_DEVICE int row(int half) const { return has(half) ? first_ + own_row(half) : rows_ - 1; }
  TERMWISE_DEVICE int index(int query_row) const { return query_row * heads_ + head_; }
  TERMWISE_DEVICE bool writes_for_head(int half) const { return has(half) && lane() % kRowLanes == 0; }

  template <int Width>
  TERMWISE_DEVICE Tile<Width> own(const Matrix& matrix) const {
    return {matrix, first_, rows_, column};
  }
  template <int Width>
  TERMWISE_DEVICE Tile<Width> other(const Matrix& matrix, int first) const {
    return {matrix, first, end, column};
  }

  // Minus infinity where two rows do not meet.
  template <int Width>
  TERMWISE_DEVICE Square scores(const Tile<Width>& own, const Tile<Width>& others, int first) const {
    Square all(own, others);
    times<8>([&](int i) {
      const int half = i / 4;
      const int other = first + Square::column_of(i % 4);
      const float score =
          all.at(half, i % 4) * k_.scale + bias_by_distance(k_, sign_ * (other - row(half)), head_, heads_);
      all.at(half, i % 4) = other >= begins_[half] && other < ends_[half] ? score : -INFINITY;
    });
    return all;
  }

  // For queries: that of dropout.
  TERMWISE_DEVICE float factor(int half, int key_row) const {
    return Mask(k_.dropout, index(row(half))).factor(key_row - begins_[half]);
  }

 private:
  const Attention& k_;
  int heads_;
  int rows_;
  int sign_;
  int first_;
  int head_;
  int begins_[2];
  int ends_[2];

 public:
  const int column;
  int begin;  // these two bound the rows that are met
  int end;
};

template <int Width>
TERMWISE_DEVICE void run_tile(const InTiles<Attend>& k, int warp) {
  const Strip at(k, k.of_queries, k.rows, warp, false);
  const Tile<Width> queries = at.own<Width>(k.query) + Bias<Width>(k.query_bias, at.column);
  const Bias<Width> value_bias(k.value_bias, at.column);
  float tops[2] = {kLowest, kLowest};
  float sums[2] = {};
  Sums<Width> out;
  for (int first = at.begin; first < at.end; first += kTile) {
    const Tile<Width> values = at.other<Width>(k.value, first);
    Square weights = at.scores(queries, at.other<Width>(k.key, first), first);
    times<2>([&](int half) {
      float top = tops[half];
      times<4>([&](int i) { top = fmaxf(top, weights.at(half, i)); });
      top = highest_over(kRowLanes, top);
      const float shrink = exp_of(tops[half] - top);
      tops[half] = top;
      sums[half] *= shrink;
      out.scale(half, shrink);
      times<4>([&](int i) {
        const float weight = exp_of(weights.at(half, i) - top);
        sums[half] += weight;
        weights.at(half, i) = weight * at.factor(half, first + Square::column_of(i));
      });
    });
    out.add_product(weights, values + value_bias);
  }
  times<2>([&](int half) {
    // Its highest weight is 1, unless a row meets nothing.
    const float sum = fmaxf(sum_over(kRowLanes, sums[half]), 1);
    if (at.has(half)) out.store_row(half, 1 / sum, k.out, at.row(half), at.column);
    if (at.writes_for_head(half)) k.log_sums[at.index(at.row(half))] = tops[half] + logf(sum);
  });
}

template <int Width>
TERMWISE_DEVICE void run_tile(const InTiles<AttendBackToQueries>& k, int warp) {
  const Strip at(k, k.of_queries, k.rows, warp, false);
  const Tile<Width> queries = at.own<Width>(k.query) + Bias<Width>(k.query_bias, at.column);
  const Tile<Width> outer = at.own<Width>(k.of_out);
  const Tile<Width> out = at.own<Width>(k.out);
  const Bias<Width> value_bias(k.value_bias, at.column);
  float log_sums[2];
  float means[2];
  times<2>([&](int half) {
    log_sums[half] = k.log_sums[at.index(at.row(half))];
    means[half] = dot(outer, out, half);
  });
  Sums<Width> inner;
  for (int first = at.begin; first < at.end; first += kTile) {
    const Tile<Width> keys = at.other<Width>(k.key, first);
    Square of_scores(outer, at.other<Width>(k.value, first) + value_bias);
    Square scores = at.scores(queries, keys, first);
    times<2>([&](int half) {
      times<4>([&](int i) {
        const float of_weight = of_scores.at(half, i) * at.factor(half, first + Square::column_of(i));
        of_scores.at(half, i) = exp_of(scores.at(half, i) - log_sums[half]) * (of_weight - means[half]);
      });
    });
    inner.add_product(of_scores, keys);
  }
  times<2>([&](int half) {
    if (at.has(half)) inner.store_row(half, k.scale, k.of_query, at.row(half), at.column);
    if (at.writes_for_head(half)) k.means[at.index(at.row(half))] = means[half];
  });
}

template <int Width>
TERMWISE_DEVICE void run_tile(const InTiles<AttendBackToKeys>& k, int warp) {
  const Strip at(k, k.of_keys, k.rows, warp, true);
  const Tile<Width> keys = at.own<Width>(k.key);
  const Tile<Width> values = at.own<Width>(k.value) + Bias<Width>(k.value_bias, at.column);
  const Bias<Width> query_bias(k.query_bias, at.column);
  const int positions[2] = {k.of_keys.positions[at.row(0)], k.of_keys.positions[at.row(1)]};
  Sums<Width> of_keys;
  Sums<Width> of_values;
  for (int first = at.begin; first < at.end; first += kTile) {
    const Tile<Width> queries = at.other<Width>(k.query, first) + query_bias;
    const Tile<Width> outer = at.other<Width>(k.of_out, first);
    Square weights = at.scores(keys, queries, first);
    Square of_scores(values, outer);
    times<4>([&](int i) {
      const int row = first + Square::column_of(i);
      const int index = at.index(row < at.end ? row : at.end - 1);
      const Mask mask(k.dropout, index);
      times<2>([&](int half) {
        const float weight = exp_of(weights.at(half, i) - k.log_sums[index]);
        const float factor = mask.factor(positions[half]);
        weights.at(half, i) = weight * factor;
        of_scores.at(half, i) = weight * (of_scores.at(half, i) * factor - k.means[index]);
      });
    });
    of_values.add_product(weights, outer);
    of_keys.add_product(of_scores, queries);
  }
  times<2>([&](int half) {
    if (!at.has(half)) return;
    of_keys.store_row(half, k.scale, k.of_key, at.row(half), at.column);
    of_values.store_row(half, 1, k.of_value, at.row(half), at.column);
  });
}

template <class Arguments>
TERMWISE_DEVICE void run(const InTiles<Arguments>& k, int warp) {
  k.head_size == 64 ? run_tile<64>(k, warp) : run_tile<32>(k, warp);
}

}  // namespace termwise::libtorch::cuda
