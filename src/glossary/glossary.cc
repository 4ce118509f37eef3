#include "termwise/glossary.h"

#include <fmt/format.h>

#include "glossary/matcher.h"
#include "glossary/term_files.h"

namespace termwise {

Glossary::Glossary(std::vector<Term> terms, const std::string& from, const std::string& to) {
  const auto languages = std::make_shared<const LanguagePair>(Language(from), Language(to));
  if (!languages->source.has_word_forms()) {
    notes_.push_back(fmt::format("no word forms are known for {}, so terms match only as they are written",
                                 languages->source.english_name()));
  }
  matcher_ = std::make_shared<const Matcher>(std::move(terms), languages, Matcher::Binding::kByContext);
}

Glossary Glossary::read(const std::vector<std::filesystem::path>& files, const GlossaryOptions& options) {
  if (files.empty()) return {};
  const LanguagePair languages{Language(options.from), Language(options.to)};
  std::vector<Term> terms;
  std::vector<std::string> notes;
  StringMap<const Path*> owner;
  for (const Path& path : files) {
    TermFile file = read_term_table(path, languages, {options.source_column, options.target_column});
    if (!file.skipped_lines.empty()) {
      notes.push_back(fmt::format("{}: skipped {} rows with an empty side, the first on line {}",
                                  path.string(), file.skipped_lines.size(), file.skipped_lines[0]));
    }
    if (file.terms.empty()) notes.push_back(fmt::format("{}: the glossary has no terms", path.string()));
    const size_t overruled = std::erase_if(file.terms, [&](const Term& term) {
      return files.size() > 1 && owner.try_emplace(fold(to_nfc(term.source)), &path).first->second != &path;
    });
    if (overruled > 0)
      notes.push_back(
          fmt::format("{}: {} entries give way to an earlier glossary", path.string(), overruled));
    std::ranges::move(file.terms, std::back_inserter(terms));
  }
  Glossary glossary(std::move(terms), options.from, options.to);
  glossary.notes_.insert(glossary.notes_.begin(), notes.begin(), notes.end());
  return glossary;
}

}  // namespace termwise
