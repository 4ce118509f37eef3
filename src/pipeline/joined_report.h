// One report on all the lines of a text.
#pragma once

#include "termwise/translator.h"

namespace termwise {

class JoinedReport {
 public:
  // Its terms get no ranges.
  void add(const Translation& line);
  // Its terms get ranges of characters in the whole text, where it follows `feeds` line feeds.
  void add(const Translation& line, std::string_view source, size_t feeds);

  // Without candidates or texts. A given term is absent if no line has it.
  Translation take() { return std::move(whole_); }

 private:
  void add(const Translation& line, const std::function<void(TermUse&)>& move);

  Translation whole_;
  size_t lines_ = 0;
  size_t source_chars_ = 0;
  size_t output_chars_ = 0;
};

}  // namespace termwise
