#include "cli/inputs.h"

#include "glossary/term_files.h"
#include "text/unicode.h"

namespace termwise::cli {
namespace {
constexpr size_t kBatchLines = 2000;
}

ModelOptions model_options(const TranslateArguments& arguments, ProgressBar& bar) {
  const GlossaryOptions& languages = arguments.glossary.options;
  return {languages.from, languages.to, arguments.precision, arguments.device,
          [&bar](const std::string& stage, double share) { bar.show(stage, share); }};
}

Translator open_translator(const TranslateArguments& arguments) {
  ProgressBar bar;
  Translator translator(arguments.model, model_options(arguments, bar));
  bar.finish();
  return translator;
}

Glossary read_glossary(GlossaryArguments arguments, const std::string& from, const std::string& to) {
  if (arguments.options.from.empty()) arguments.options.from = from;
  if (arguments.options.to.empty()) arguments.options.to = to;
  return Glossary::read(arguments.files, arguments.options);
}

Glossary load_glossary(const GlossaryArguments& arguments, const std::string& from, const std::string& to) {
  Glossary glossary = read_glossary(arguments, from, to);
  for (const std::string& note : glossary.notes()) say(note);
  return glossary;
}

std::vector<Path> files_of(const GlossaryArguments& arguments) {
  std::vector<Path> files = arguments.files;
  files.append_range(arguments.options.keep);
  if (arguments.terms) files.push_back(*arguments.terms);
  return files;
}

SourceReader::SourceReader(const Path& text, const std::optional<Path>& terms) : text_(text) {
  if (terms) terms_.emplace(*terms);
}

std::vector<Line> SourceReader::next_batch(size_t ranks) {
  std::vector<Line> lines;
  for (std::string& text : text_.next_batch(kBatchLines * ranks)) lines.push_back({std::move(text), {}});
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
