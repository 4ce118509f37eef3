// What several commands read: models, glossaries, and source lines with their terms.
#pragma once

#include "cli/commands.h"
#include "cli/console.h"
#include "formats/lines.h"

namespace termwise::cli {

// The bar must outlive the result.
ModelOptions model_options(const TranslateArguments& arguments, ProgressBar& bar);
Translator open_translator(const TranslateArguments& arguments);

// `from` and `to` stand for the languages that the arguments do not give.
Glossary read_glossary(GlossaryArguments arguments, const std::string& from, const std::string& to);
// The same, and prints the glossary's notes.
Glossary load_glossary(const GlossaryArguments& arguments, const std::string& from = "",
                       const std::string& to = "");

std::vector<Path> files_of(const GlossaryArguments& arguments);

class SourceReader {
 public:
  SourceReader(const Path& text, const std::optional<Path>& terms);

  // Enough for so many ranks. Empty at the end.
  std::vector<Line> next_batch(size_t ranks = 1);

 private:
  LineReader text_;
  std::optional<LineReader> terms_;
};

}  // namespace termwise::cli
