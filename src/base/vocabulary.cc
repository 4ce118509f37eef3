#include "base/vocabulary.h"

#include <algorithm>

#include "base/strings.h"

namespace termwise {

Vocabulary::Vocabulary() {
  for (const char* word : {"<unk>", "<s>", "</s>"}) add(word);
}

Vocabulary::Vocabulary(ArrayReader& file) {
  const std::vector<std::string_view> words = split_any(file.next_bytes(), "\n");
  words_.reserve(words.size());
  ids_.reserve(words.size());
  for (const std::string_view word : words) add(word);
  if (size() < kFirstWord || size() != words.size()) file.fail_damaged();
}

void Vocabulary::write(ArrayWriter& file) const {
  for (const std::string& word : words_) file.append(word + '\n');
  file.end_array();
}

WordId Vocabulary::add(std::string_view word) {
  const auto [entry, is_new] = ids_.try_emplace(word, size());
  if (is_new) words_.emplace_back(word);
  return entry->second;
}

std::vector<size_t> Text::word_counts() const {
  std::vector<size_t> counts(vocabulary.size());
  for (const WordId word : sentences.items()) ++counts[word];
  return counts;
}

Text Text::head(size_t count) const {
  Text result;
  for (size_t s = 0; s < count; ++s) {
    // Words are numbered as they first appear, so they keep their numbers.
    for (const WordId word : sentences[s]) {
      while (result.vocabulary.size() <= word) result.vocabulary.add(vocabulary[result.vocabulary.size()]);
    }
    result.sentences.add(sentences[s]);
  }
  return result;
}

}  // namespace termwise
