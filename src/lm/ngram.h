// N-grams on their way from an estimator or an ARPA file to a model file.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "base/files.h"
#include "base/vocabulary.h"

namespace termwise::lm {

constexpr size_t kLowestOrder = 2;
constexpr size_t kHighestOrder = 6;

// The words of an n-gram from last to first, then zeros. Sorting these groups n-grams by suffix.
using Reversed = std::array<WordId, kHighestOrder>;

// Without its last word.
inline Reversed context_of(const Reversed& words) {
  Reversed context{};
  std::copy(words.begin() + 1, words.end(), context.begin());
  return context;
}

// Logarithms are to base 10, as in ARPA files.
struct Ngram {
  Reversed words{};
  float log_probability = 0;
  float log_backoff = 0;
};

// For a model whose n-grams are of word classes: the words, and the class of each.
struct Members {
  Vocabulary words;
  std::vector<WordId> classes;
};

// How much memory sorting may take, and where the rest goes.
struct Workspace {
  size_t memory = size_t{1} << 30;
  Path folder = std::filesystem::temp_directory_path();
};

// Takes the unigrams, then the bigrams, and so on. Each suffix and prefix of an n-gram is among them.
class NgramSink {
 public:
  virtual ~NgramSink() = default;
  virtual void begin(const Vocabulary& vocabulary, const std::vector<uint64_t>& counts) = 0;
  virtual void begin_order(size_t order) = 0;
  virtual void add(const Ngram& ngram) = 0;
  virtual void commit() = 0;
};

}  // namespace termwise::lm
