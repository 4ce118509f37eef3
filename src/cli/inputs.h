// What `translate` and `score` both read: source lines with their terms, and glossaries.
#pragma once

#include "cli/commands.h"
#include "formats/lines.h"

namespace termwise::cli {

// Prints the glossary's notes.
Glossary load_glossary(const GlossaryArguments& arguments);

class SourceReader {
 public:
  SourceReader(const Path& text, const std::optional<Path>& terms);

  // Empty at the end.
  std::vector<Line> next_batch();

 private:
  LineReader text_;
  std::optional<LineReader> terms_;
};

}  // namespace termwise::cli
