// Finding a text's translations in a memory.
#pragma once

#include "base/hash.h"
#include "text/language.h"

namespace termwise {

// It keeps only a hash of each source, so it takes little more room than the targets.
class MemoryIndex {
 public:
  explicit MemoryIndex(LanguagePair languages) : languages_(std::move(languages)) {}

  const LanguagePair& languages() const { return languages_; }
  void add(std::string_view source, std::string_view target);
  // The latest first. Sources are compared in NFC, without white space at their ends.
  std::vector<std::string_view> find(std::string_view source) const;

 private:
  using Key = std::pair<uint64_t, uint64_t>;
  struct Entry {
    size_t end;      // in targets_
    size_t earlier;  // with the same source; 0 for none
  };

  static Key key_of(std::string_view source);
  std::string_view target_of(size_t entry) const;

  LanguagePair languages_;
  HashMap<Key, size_t> latest_;
  std::vector<Entry> entries_{1};
  std::string targets_;
};

}  // namespace termwise
