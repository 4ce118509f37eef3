// Matching the language codes in a file with the pair that is wanted.
#pragma once

#include <map>

#include "text/language.h"

namespace termwise {

enum class FileDirection : uint8_t { kForward, kReverse, kOther };

class FileLanguages {
 public:
  // How well a code names each side; 0 for not at all. Of en-US and en-GB, a code fits only the nearer.
  struct Fit {
    int source = 0;
    int target = 0;
    bool is_known = false;
  };

  // The pair must outlive it.
  explicit FileLanguages(const LanguagePair& wanted) : wanted_(wanted) {}

  Fit fit(std::string_view code);
  // Of text from one language to another. A code that is empty or names no language may be either.
  FileDirection direction(std::string_view from, std::string_view to);
  // Says that the file lacks the pair, and which codes it has.
  [[noreturn]] void fail_absent(const std::string& file, size_t line) const;

 private:
  const LanguagePair& wanted_;
  std::map<std::string, Fit, std::less<>> seen_;
};

}  // namespace termwise
