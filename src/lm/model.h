// A back-off language model in memory-mapped hash tables, one for each order.
#pragma once

#include <functional>
#include <memory>

#include "lm/ngram.h"

namespace termwise::lm {

// What the next word's probability depends on: the longest end of the text so far that the model has as an
// n-gram.
struct State {
  std::array<WordId, kHighestOrder - 1> words{};    // last first
  std::array<float, kHighestOrder - 1> backoffs{};  // of the last word, the last two, ...
  uint32_t length = 0;
};

struct Score {
  float log_probability;
  uint32_t length;  // of the longest n-gram found
};

// An n-gram is known by a 64-bit hash of its words. A table is in the order of its keys, so that it can be
// written as a stream and a search can stop at the first larger key.
struct Entry {
  static constexpr uint64_t kEmpty = ~uint64_t{0};
  uint64_t key = kEmpty;
  float log_probability = 0;
  float log_backoff = 0;
};

inline size_t home_slot(uint64_t key, size_t slots) {
  return (static_cast<unsigned __int128>(key) * slots) >> 64;
}
// The key of a unigram, which only serves to make longer ones.
inline uint64_t word_key(WordId word) { return (uint64_t{word} + 1) << 32; }

inline uint64_t ngram_key(const Reversed& words, size_t n) {
  uint64_t key = word_key(words[0]);
  for (size_t i = 1; i < n; ++i) key = extend_hash(key, words[i]);
  return key;
}

constexpr ArrayFormat kModelFormat{"language-model", 1};

class Model {
 public:
  // Opens a binary model. An ARPA file is converted first, in the workspace.
  explicit Model(const Path& path, const Workspace& workspace = {});

  size_t order() const { return order_; }
  const Vocabulary& vocabulary() const { return vocabulary_; }
  // Null unless its n-grams are of word classes.
  const Members* members() const { return members_.classes.empty() ? nullptr : &members_; }
  // The number by which a word is scored.
  WordId number_of(std::string_view word) const {
    return members() == nullptr ? vocabulary_.find(word) : members_.classes[members_.words.find(word)];
  }
  State sentence_begin() const { return {{kSentenceBegin}, {unigrams_[kSentenceBegin].log_backoff}, 1}; }

  // log10 p(word | state). Moves the state past the word.
  Score score(State& state, WordId word) const {
    const Entry* entry = &unigrams_[word];
    const State before = state;
    state.words[0] = word;
    state.backoffs[0] = entry->log_backoff;
    // All the orders' cache misses overlap.
    std::array<uint64_t, kHighestOrder> keys{word_key(word)};
    for (uint32_t i = 0; i < before.length; ++i) {
      keys[i + 1] = extend_hash(keys[i], before.words[i]);
      __builtin_prefetch(home(i, keys[i + 1]));
    }
    uint32_t used = 0;
    for (; used < before.length; ++used) {
      const Entry* longer = lower_bound(used, keys[used + 1]);
      if (longer->key != keys[used + 1]) break;
      entry = longer;
      if (used + 2 < order_) {
        state.words[used + 1] = before.words[used];
        state.backoffs[used + 1] = entry->log_backoff;
      }
    }
    float log_probability = entry->log_probability;
    for (uint32_t i = used; i < before.length; ++i) log_probability += before.backoffs[i];
    state.length = std::min(used + 1, order_ - 1);
    return {log_probability, used + 1};
  }

  // log10 p of each word of running text, in which every sentence ends with </s>. Knowing the words ahead,
  // this is faster than score().
  void score_text(Words text, std::span<float> log_probabilities) const;

  // The entry of the first `n` words; null if the model lacks it.
  const Entry* find(const Reversed& words, size_t n) const;
  // Visits the n-grams of one order.
  void each_ngram(size_t n, const std::function<void(const Ngram&)>& visit) const;
  void write(NgramSink& sink) const;

 private:
  struct Table {
    const Entry* entries;
    size_t slots;
    size_t size;
  };

  const Entry* home(size_t table, uint64_t key) const {
    return tables_[table].entries + home_slot(key, tables_[table].slots);
  }

  // The first entry whose key is not less.
  const Entry* lower_bound(size_t table, uint64_t key) const {
    // Most keys are within two slots of home, and those steps need no branch.
    const Entry* entry = home(table, key);
    entry += entry->key < key ? 1 : 0;
    entry += entry->key < key ? 1 : 0;
    while (entry->key < key) ++entry;
    return entry;
  }

  bool spell(uint64_t key, size_t n, Reversed& words) const;

  std::unique_ptr<ArrayReader> file_;
  Vocabulary vocabulary_;
  Members members_;
  uint32_t order_ = 0;
  std::span<const Entry> unigrams_;
  std::array<Table, kHighestOrder - 1> tables_{};  // from bigrams up
};

}  // namespace termwise::lm
