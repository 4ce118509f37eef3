// Attention for one warp. Its weights are never stored: the softmax is taken on the way, and made again for
// the backward pass from its sum, as in FlashAttention (Dao et al., 2022).
#pragma once

#include "warp.h"

namespace termwise::libtorch::cuda {

// `distance` is the key's position less the query's.
TERMWISE_DEVICE float bias_by_distance(const Attention& k, int distance, int head, int heads) {
  if (k.by_distance == nullptr) return 0;
  const int near = distance < -k.reach ? -k.reach : (distance > k.reach ? k.reach : distance);
  return k.by_distance[(near + k.reach) * heads + head];
}

// A lane's part of the work.
class Place {
 public:
  // Lanes past the width repeat the first head, since all must exchange together, and write nothing.
  TERMWISE_DEVICE Place(const Attention& attention, const Meetings& meetings, int warp)
      : row(warp / attention.chunks),
        writes(warp % attention.chunks * kChunk + lane() * kEight < attention.width),
        column(writes ? warp % attention.chunks * kChunk + lane() * kEight
                      : lane() * kEight % attention.head_size),
        position(meetings.positions[row]),
        begin(meetings.begins[row]),
        end(meetings.ends[row]),
        k_(attention),
        heads_(attention.width / attention.head_size),
        head_(column / attention.head_size),
        query_bias_(load(attention.query_bias, 0, column) * attention.scale) {}

  const int row;
  const bool writes;
  const int column;
  const int position;
  const int begin;
  const int end;

  // For a query.
  TERMWISE_DEVICE int keys() const { return k_.causal && end > begin ? position + 1 : end - begin; }
  TERMWISE_DEVICE int key_row(int key) const {
    return k_.slots != nullptr ? k_.slots[begin + key] : begin + key;
  }

  // In arrays that have a value for each query and head.
  TERMWISE_DEVICE int index(int query_row) const { return query_row * heads_ + head_; }
  TERMWISE_DEVICE bool writes_for_head() const { return writes && column % k_.head_size == 0; }
  TERMWISE_DEVICE float dot(const Eight& a, const Eight& b) const {
    return sum_over(k_.head_size / kEight, sum_of(a * b));
  }
  TERMWISE_DEVICE Eight query(int query_row) const {
    return load(k_.query, query_row, column) * k_.scale + query_bias_;
  }
  TERMWISE_DEVICE float score(const Eight& query, const Eight& key, int distance) const {
    return dot(query, key) + bias_by_distance(k_, distance, head_, heads_);
  }

 private:
  const Attention& k_;
  int heads_;
  int head_;
  Eight query_bias_;  // scaled
};

TERMWISE_DEVICE void run(const Attend& k, int warp) {
  const Place at(k, k.of_queries, warp);
  const Mask mask(k.dropout, at.index(at.row));
  const Eight query = at.query(at.row);
  float top = kLowest;
  float sum = 0;
  float kept = 0;  // the same after dropout
  Eight out;
  TERMWISE_UNROLL_4
  for (int key = 0; key < at.keys(); ++key) {
    const int row = at.key_row(key);
    const Eight value = load(k.value, row, at.column);
    const float score = at.score(query, load(k.key, row, at.column), key - at.position);
    const float higher = fmaxf(top, score);
    const float shrink = exp_of(top - higher);
    const float weight = exp_of(score - higher);
    const float used = weight * mask.factor(key);
    top = higher;
    sum = sum * shrink + weight;
    kept = kept * shrink + used;
    out = out * shrink + value * used;
  }
  if (at.keys() == 0) sum = 1;
  if (at.writes) store((out + load(k.value_bias, 0, at.column) * kept) * (1 / sum), k.out, at.row, at.column);
  if (at.writes_for_head()) k.log_sums[at.index(at.row)] = top + logf(sum);
}

TERMWISE_DEVICE void run(const Weigh& k, int warp) {
  const Place at(k, k.of_queries, warp);
  const Eight query = at.query(at.row);
  const float log_sum = k.log_sums[at.index(at.row)];
  for (int key = 0; key < at.keys(); ++key) {
    const float score = at.score(query, load(k.key, at.key_row(key), at.column), key - at.position);
    if (at.writes_for_head())
      k.weights[int64_t{at.index(at.row)} * k.longest + key] = exp_of(score - log_sum);
  }
}

TERMWISE_DEVICE void run(const AttendBackToQueries& k, int warp) {
  const Place at(k, k.of_queries, warp);
  const Mask mask(k.dropout, at.index(at.row));
  const Eight query = at.query(at.row);
  const Eight outer = load(k.of_out, at.row, at.column);
  const float log_sum = k.log_sums[at.index(at.row)];
  const float mean = at.dot(outer, load(k.out, at.row, at.column));
  const float of_bias = at.dot(outer, load(k.value_bias, 0, at.column));
  Eight inner;
  TERMWISE_UNROLL_4
  for (int key = 0; key < at.keys(); ++key) {
    const Eight own = load(k.key, at.key_row(key), at.column);
    const float of_weight = at.dot(outer, load(k.value, at.key_row(key), at.column)) + of_bias;
    const float weight = exp_of(at.score(query, own, key - at.position) - log_sum);
    inner = inner + own * (weight * (of_weight * mask.factor(key) - mean));
  }
  if (at.writes) store(inner * k.scale, k.of_query, at.row, at.column);
  if (at.writes_for_head()) k.means[at.index(at.row)] = mean;
}

TERMWISE_DEVICE void run(const AttendBackToKeys& k, int warp) {
  const Place at(k, k.of_keys, warp);
  const Eight key = load(k.key, at.row, at.column);
  const Eight value = load(k.value, at.row, at.column) + load(k.value_bias, 0, at.column);
  Eight of_key;
  Eight of_value;
  TERMWISE_UNROLL_4
  for (int row = at.begin + (k.causal ? at.position : 0); row < at.end; ++row) {
    const Eight query = at.query(row);
    const Eight outer = load(k.of_out, row, at.column);
    const float weight =
        exp_of(at.score(query, key, at.position - (row - at.begin)) - k.log_sums[at.index(row)]);
    const float factor = Mask(k.dropout, at.index(row)).factor(at.position);
    of_value = of_value + outer * (weight * factor);
    of_key = of_key + query * (weight * (at.dot(outer, value) * factor - k.means[at.index(row)]));
  }
  if (!at.writes) return;
  store(of_key, k.of_key, at.row, at.column);
  store(of_value, k.of_value, at.row, at.column);
}

}  // namespace termwise::libtorch::cuda
