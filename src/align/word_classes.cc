#include "align/word_classes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace termwise::align {
namespace {

constexpr int kMostPasses = 8;

double n_log_n(int64_t n) {
  const auto exact = [](int64_t x) { return x > 0 ? static_cast<double>(x) * std::log(x) : 0.0; };
  static const std::vector<double> table = [&] {
    std::vector<double> values;
    while (values.size() < 1 << 16) values.push_back(exact(std::ssize(values)));
    return values;
  }();
  return n < std::ssize(table) ? table[n] : exact(n);
}

// Words or classes, each with how often it stands beside a word.
using Neighbours = std::vector<std::pair<uint32_t, int64_t>>;

class Exchange {
 public:
  Exchange(const Text& text, size_t count)
      : count_(count),
        frequency_(text.word_counts()),
        before_(frequency_.size()),
        after_(frequency_.size()),
        repeats_(frequency_.size()),
        class_of_(frequency_.size()),
        sizes_(count),
        bigrams_(count * count) {
    order_.resize(frequency_.size() - kFirstWord);
    std::iota(order_.begin(), order_.end(), kFirstWord);
    std::ranges::stable_sort(order_, std::greater(), [&](WordId word) { return frequency_[word]; });
    for (size_t rank = 0; rank < order_.size(); ++rank) {
      class_of_[order_[rank]] = static_cast<uint8_t>(1 + rank % (count - 1));
      sizes_[class_of_[order_[rank]]] += static_cast<int64_t>(frequency_[order_[rank]]);
    }
    HashMap<std::pair<WordId, WordId>, int64_t> pairs;
    for (size_t s = 0; s < text.sentences.size(); ++s) {
      WordId last = kSentenceBegin;
      for (const WordId word : text.sentences[s]) ++pairs[{std::exchange(last, word), word}];
      ++pairs[{last, kSentenceEnd}];
    }
    for (const auto& [pair, n] : pairs) {
      bigram(class_of_[pair.first], class_of_[pair.second]) += n;
      if (pair.first == pair.second) {
        repeats_[pair.first] = n;
      } else {
        after_[pair.first].emplace_back(pair.second, n);
        before_[pair.second].emplace_back(pair.first, n);
      }
    }
  }

  std::vector<uint8_t> run() {
    for (int pass = 0; pass < kMostPasses; ++pass) {
      if (std::ranges::count_if(order_, [&](WordId word) { return move_to_best(word); }) == 0) break;
    }
    return class_of_;
  }

 private:
  int64_t& bigram(size_t first, size_t second) { return bigrams_[first * count_ + second]; }

  Neighbours by_class(const Neighbours& words) const {
    std::array<int64_t, 256> sums{};
    for (const auto& [word, n] : words) sums[class_of_[word]] += n;
    Neighbours classes;
    for (uint32_t c = 0; c < count_; ++c) {
      if (sums[c] > 0) classes.emplace_back(c, sums[c]);
    }
    return classes;
  }

  bool move_to_best(WordId word) {
    const Neighbours before = by_class(before_[word]);
    const Neighbours after = by_class(after_[word]);
    // Adds the word to a class or takes it away, and returns the change in log likelihood.
    const auto add = [&](size_t c, int64_t sign) {
      const auto grow = [&](int64_t& cell, int64_t n) {
        cell += sign * n;
        return n_log_n(cell) - n_log_n(cell - sign * n);
      };
      double gain =
          grow(bigram(c, c), repeats_[word]) - 2 * grow(sizes_[c], static_cast<int64_t>(frequency_[word]));
      for (const auto& [other, n] : before) gain += grow(bigram(other, c), n);
      for (const auto& [other, n] : after) gain += grow(bigram(c, other), n);
      return gain;
    };
    const uint8_t old = class_of_[word];
    double best_gain = -add(old, -1) + 1e-6;
    for (size_t c = 1; c < count_; ++c) {
      if (const double gain = add(c, 1); gain > best_gain) {
        best_gain = gain;
        class_of_[word] = static_cast<uint8_t>(c);
      }
      add(c, -1);
    }
    add(class_of_[word], 1);
    return class_of_[word] != old;
  }

  size_t count_;
  std::vector<size_t> frequency_;
  std::vector<WordId> order_;  // the commonest first
  std::vector<Neighbours> before_;
  std::vector<Neighbours> after_;
  std::vector<int64_t> repeats_;  // of a word directly after itself
  std::vector<uint8_t> class_of_;
  std::vector<int64_t> sizes_;
  std::vector<int64_t> bigrams_;
};

}  // namespace

std::vector<uint8_t> word_classes(const Text& text, size_t count) { return Exchange(text, count).run(); }

}  // namespace termwise::align
