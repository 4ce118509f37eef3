#include "cli/inputs.h"

#include "cli/console.h"
#include "glossary/term_files.h"
#include "text/unicode.h"

namespace termwise::cli {
namespace {
constexpr size_t kBatchLines = 2000;
}

Glossary load_glossary(const GlossaryArguments& arguments) {
  Glossary glossary = Glossary::read(arguments.files, arguments.options);
  for (const std::string& note : glossary.notes()) say(note);
  return glossary;
}

SourceReader::SourceReader(const Path& text, const std::optional<Path>& terms) : text_(text) {
  if (terms) terms_.emplace(*terms);
}

std::vector<Line> SourceReader::next_batch() {
  std::vector<Line> lines;
  for (std::string& text : text_.next_batch(kBatchLines)) lines.push_back({std::move(text), {}});
  if (!terms_) return lines;
  for (Line& line : lines) {
    if (const auto terms = terms_->next()) line.terms = parse_term_line(*terms, terms_->place());
  }
  if (terms_->line_number() < text_.line_number()) check_same_length(text_, *terms_);
  // Blank lines after the last give no terms, and so do no harm.
  while (const auto more = lines.empty() ? terms_->next() : std::nullopt) {
    if (!trim(*more).empty()) check_same_length(text_, *terms_);
  }
  return lines;
}

}  // namespace termwise::cli
