// Attention within one sentence, a head at a time, in floats that stay in the first cache. Scores are
// [key][query], so that a softmax never sums across lanes.
#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <utility>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/attention.cc"
#include <hwy/foreach_target.h>
#include "vectors-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace termwise::libtorch::cpu::HWY_NAMESPACE {
namespace {

constexpr size_t kTile = 8;

// The left side of a product. It can be read past its rows, up to a multiple of kTile.
struct Left {
  const float* values;
  size_t row_step;
  size_t inner_step;
};

// out[rows][columns] = left[rows][inner] * right[inner][columns]
void multiply(Left left, const float* right, float* out, size_t rows, size_t inner, size_t columns) {
  for (size_t row = 0; row < rows; row += kTile) {
    for (size_t column = 0; column < columns; column += kLanes) {
      Floats sums[kTile];
#pragma GCC unroll 8
      for (Floats& sum : sums) sum = all(0);
      const float* factors = left.values + row * left.row_step;
      for (size_t k = 0; k < inner; ++k, factors += left.inner_step) {
        const Floats other = load(right + k * columns + column);
#pragma GCC unroll 8
        for (size_t i = 0; i < kTile; ++i)
          sums[i] = hn::MulAdd(all(factors[i * left.row_step]), other, sums[i]);
      }
#pragma GCC unroll 8
      for (size_t i = 0; i < kTile; ++i) store(sums[i], out + (row + i) * columns + column);
    }
  }
}

class Sentence {
 public:
  explicit Sentence(const Attention& attention)
      : a_(attention), size_(a_.head_size), columns_(padded(a_.queries)), drop_(a_.dropout) {
    const size_t rows = padded(std::max(a_.queries, a_.keys));
    const size_t matrix = rows * size_;
    memory_.resize(6 * matrix + 2 * rows * columns_ + 2 * rows);
    float* next = memory_.data();
    for (float** part : {&query_, &key_, &value_, &outer_, &turned_, &result_})
      *part = std::exchange(next, next + matrix);
    for (float** part : {&scores_, &dropped_}) *part = std::exchange(next, next + rows * columns_);
    biases_ = next;
  }

  void forward(size_t head, const Heads& out) {
    read_all(head);
    turn(query_);
    multiply({key_, size_, 1}, turned_, scores_, a_.keys, size_, columns_);
    softmax(head);
    multiply({dropped_, 1, columns_}, value_, result_, a_.queries, a_.keys, size_);
    write(out, head, a_.queries);
  }

  void backward(size_t head, const Heads& out, const Heads& query, const Heads& key, const Heads& value) {
    read_all(head);
    read(out, head, a_.queries, outer_);
    turn(outer_);
    multiply({value_, size_, 1}, turned_, scores_, a_.keys, size_, columns_);
    softmax_back(head);
    multiply({dropped_, columns_, 1}, outer_, result_, a_.keys, a_.queries, size_);
    write(value, head, a_.keys);
    multiply({scores_, columns_, 1}, query_, result_, a_.keys, a_.queries, size_);
    write(key, head, a_.keys);
    multiply({scores_, 1, columns_}, key_, result_, a_.queries, a_.keys, size_);
    write(query, head, a_.queries);
  }

 private:
  void read(Heads from, size_t head, size_t rows, float* to) const {
    for (size_t i = 0, size = size_; i < size; i += kLanes) {
      const Floats bias = from.bias != nullptr ? load(from.bias + head * size + i) : all(0);
      for (size_t row = 0; row < rows; ++row)
        store(hn::Add(load(from.values, from.first + row * from.stride + head * size + i), bias),
              to + row * size + i);
    }
  }

  void read_all(size_t head) const {
    read(a_.query, head, a_.queries, query_);
    read(a_.key, head, a_.keys, key_);
    read(a_.value, head, a_.keys, value_);
  }

  void write(Heads to, size_t head, size_t rows) const {
    for (size_t i = 0, size = size_; i < size; i += kLanes) {
      Floats sum = all(0);
      for (size_t row = 0; row < rows; ++row) {
        const Floats value = load(result_ + row * size + i);
        store(value, to.values, to.first + row * to.stride + head * size + i);
        sum = hn::Add(sum, value);
      }
      if (to.bias != nullptr) add_to(sum, to.bias + head * size + i);
    }
  }

  // Transposes a row for each query, a square of vectors at a time. The rows past the last are zero.
  void turn(const float* rows) const {
    for (size_t row = 0; row < columns_; row += kLanes) {
      for (size_t i = 0; i < size_; i += kLanes) {
        Floats square[kLanes];
#pragma GCC unroll 16
        for (size_t r = 0; r < kLanes; ++r) square[r] = load(rows + (row + r) * size_ + i);
#pragma GCC unroll 4
        for (size_t round = 1; round < kLanes; round *= 2) {
          Floats next[kLanes];
#pragma GCC unroll 8
          for (size_t r = 0; r < kLanes / 2; ++r) {
            next[r] = hn::ConcatEven(kFloats, square[2 * r + 1], square[2 * r]);
            next[r + kLanes / 2] = hn::ConcatOdd(kFloats, square[2 * r + 1], square[2 * r]);
          }
#pragma GCC unroll 16
          for (size_t r = 0; r < kLanes; ++r) square[r] = next[r];
        }
#pragma GCC unroll 16
        for (size_t r = 0; r < kLanes; ++r) store(square[r], turned_ + (i + r) * columns_ + row);
      }
    }
  }

  void softmax(size_t head) const {
    // By the query's position, less the key's, plus the number of keys.
    for (size_t i = 0; i < a_.keys + columns_; ++i) {
      const size_t row = std::clamp(a_.keys + a_.reach, i, i + 2 * a_.reach) - i;
      biases_[i] = a_.by_distance != nullptr ? a_.by_distance[row * a_.heads + head] : 0;
      if (a_.causal && i < a_.keys) biases_[i] = -1e30F;
    }
    const size_t first = head * a_.keys * columns_;
    const size_t end = a_.keys * columns_;
    for (size_t column = 0; column < columns_; column += kLanes) {
      Floats highest = all(-1e30F);
      for (size_t key = 0; key < a_.keys; ++key) {
        float* at = scores_ + key * columns_ + column;
        const Floats score = hn::MulAdd(load(at), all(a_.scale), load(biases_ + a_.keys - key + column));
        store(score, at);
        highest = hn::Max(highest, score);
      }
      Floats sum = all(0);
      for (size_t at = column; at < end; at += columns_) {
        const Floats weight = exp_of(hn::Sub(load(scores_ + at), highest));
        store(weight, scores_ + at);
        sum = hn::Add(sum, weight);
      }
      const Floats factor = hn::Div(all(1), sum);
      for (size_t at = column; at < end; at += columns_) {
        const Floats weight = hn::Mul(load(scores_ + at), factor);
        store(weight, a_.weights + first + at);
        store(drop_(weight, first + at), dropped_ + at);
      }
    }
  }

  // From the gradient of the dropped weights to that of the scores.
  void softmax_back(size_t head) const {
    const size_t first = head * a_.keys * columns_;
    const size_t end = a_.keys * columns_;
    for (size_t column = 0; column < columns_; column += kLanes) {
      Floats sum = all(0);
      for (size_t at = column; at < end; at += columns_) {
        const Floats dropped = drop_(load(a_.weights + first + at), first + at);
        const Floats share = hn::Mul(dropped, load(scores_ + at));
        store(dropped, dropped_ + at);
        store(share, scores_ + at);
        sum = hn::Add(sum, share);
      }
      for (size_t at = column; at < end; at += columns_)
        store(hn::Mul(hn::NegMulAdd(load(a_.weights + first + at), sum, load(scores_ + at)), all(a_.scale)),
              scores_ + at);
    }
  }

  const Attention a_;
  const size_t size_;
  const size_t columns_;
  const Dropper drop_;
  hwy::AlignedVector<float> memory_;
  float* query_;
  float* key_;
  float* value_;
  float* outer_;  // the gradient of the output
  float* turned_;
  float* result_;
  float* scores_;
  float* dropped_;
  float* biases_;
};

}  // namespace

void attend(const Attention& attention, const Heads& out) {
  Sentence sentence(attention);
  for (size_t head = 0; head < attention.heads; ++head) sentence.forward(head, out);
}

void attend_back(const Attention& attention, const Heads& out, const Heads& query, const Heads& key,
                 const Heads& value) {
  Sentence sentence(attention);
  for (size_t head = 0; head < attention.heads; ++head) sentence.backward(head, out, query, key, value);
}

}  // namespace termwise::libtorch::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace termwise::libtorch::cpu {

HWY_EXPORT(attend);
HWY_EXPORT(attend_back);

void attend(const Attention& attention, const Heads& out) { HWY_DYNAMIC_DISPATCH(attend)(attention, out); }

void attend_back(const Attention& attention, const Heads& out, const Heads& query, const Heads& key,
                 const Heads& value) {
  HWY_DYNAMIC_DISPATCH(attend_back)(attention, out, query, key, value);
}

}  // namespace termwise::libtorch::cpu
#endif
