// Numbers for words, and texts made of those numbers.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/array_file.h"
#include "base/hash.h"

namespace termwise {

using WordId = uint32_t;
using Words = std::span<const WordId>;

// Every vocabulary starts with these three.
constexpr WordId kUnknownWord = 0;
constexpr WordId kSentenceBegin = 1;
constexpr WordId kSentenceEnd = 2;
constexpr WordId kFirstWord = 3;

class Vocabulary {
 public:
  Vocabulary();
  explicit Vocabulary(ArrayReader& file);
  void write(ArrayWriter& file) const;

  // `word` holds no line feed.
  WordId add(std::string_view word);
  WordId find(std::string_view word) const {
    const auto found = ids_.find(word);
    return found == ids_.end() ? kUnknownWord : found->second;
  }
  const std::string& operator[](WordId id) const { return words_[id]; }
  WordId size() const { return static_cast<WordId>(words_.size()); }

 private:
  std::vector<std::string> words_;
  StringMap<WordId> ids_;
};

// Many short lists in one block of memory.
template <class T>
class Rows {
 public:
  Rows() = default;
  explicit Rows(const std::vector<std::vector<T>>& rows) {
    for (const std::vector<T>& row : rows) add(row);
  }

  void add(std::span<const T> row) {
    items_.append_range(row);
    ends_.push_back(items_.size());
  }
  std::span<const T> operator[](size_t row) const {
    return {items_.data() + ends_[row], items_.data() + ends_[row + 1]};
  }
  size_t size() const { return ends_.size() - 1; }
  // Where a row starts in items().
  size_t offset(size_t row) const { return ends_[row]; }
  const std::vector<T>& items() const { return items_; }

 private:
  std::vector<T> items_;
  std::vector<size_t> ends_{0};
};

// Sentences without their begin and end markers.
struct Text {
  Vocabulary vocabulary;
  Rows<WordId> sentences;

  template <class Strings>
  void add(const Strings& words) {
    std::vector<WordId> ids;
    ids.reserve(words.size());
    for (const auto& word : words) ids.push_back(vocabulary.add(word));
    sentences.add(ids);
  }

  // How often each word occurs.
  std::vector<size_t> word_counts() const;

  // The first `count` sentences, with only their words.
  Text head(size_t count) const;

  // The same text with each word replaced by change(word).
  template <class Change>
  Text mapped(const Change& change) const {
    Text result;
    std::vector<WordId> new_id{kUnknownWord, kSentenceBegin, kSentenceEnd};
    for (WordId id = kFirstWord; id < vocabulary.size(); ++id) {
      new_id.push_back(result.vocabulary.add(change(vocabulary[id])));
    }
    std::vector<WordId> ids;
    for (size_t i = 0; i < sentences.size(); ++i) {
      ids.clear();
      for (const WordId id : sentences[i]) ids.push_back(new_id[id]);
      result.sentences.add(ids);
    }
    return result;
  }
};

}  // namespace termwise
