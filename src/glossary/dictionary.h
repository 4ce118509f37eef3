// What a spelling dictionary knows about words. It is loaded when it is first asked.
#pragma once

#include <memory>
#include <mutex>

#include "text/language.h"

class Hunspell;

namespace termwise {

class Dictionary {
 public:
  // Shared by all callers. Null for a language without one.
  static const Dictionary* of(const Language& language);
  explicit Dictionary(std::string name);
  ~Dictionary();

  // The dictionary entries that `word` is a form of, in their own case; none if it is not a word.
  std::vector<std::string> stems(const std::string& word) const;
  bool has(const std::string& word) const { return !stems(word).empty(); }

 private:
  std::string name_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<Hunspell> hunspell_;
  mutable StringMap<std::vector<std::string>> known_;
};

}  // namespace termwise
