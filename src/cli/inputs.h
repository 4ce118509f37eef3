// What several commands read: models, glossaries, and source lines with their terms.
#pragma once

#include "cli/commands.h"
#include "cli/console.h"
#include "formats/lines.h"

namespace termwise::cli {

// The bar must outlive the result.
ModelOptions model_options(const TranslateArguments& arguments, ProgressBar& bar);
Translator open_translator(const TranslateArguments& arguments);

// Prints the glossary's notes. `from` and `to` stand for the languages that the arguments do not give.
Glossary load_glossary(GlossaryArguments arguments, const std::string& from = "", const std::string& to = "");

std::vector<Path> files_of(const GlossaryArguments& arguments);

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
