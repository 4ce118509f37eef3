#include "termwise/glossary.h"

#include <fmt/format.h>

#include <algorithm>

#include "glossary/matcher.h"
#include "glossary/term_files.h"

namespace termwise {
namespace {

constexpr size_t kListedConflicts = 10;

bool is_forbidden(const Term& term) { return term.status == Term::Status::kForbidden; }
std::string comparable(std::string_view text) { return fold(to_nfc(trim(text))); }
std::string pair_of(const Term& term) { return comparable(term.source) + '\n' + comparable(term.target); }

// Takes from each file what no earlier one has settled.
class Merger {
 public:
  void add(TermFile file, bool is_last, std::vector<std::string>& notes) {
    names_.push_back(file.name);
    if (terms.empty() && is_last) {
      terms = std::move(file.terms);
      return;
    }
    size_t conflicts = 0;
    for (size_t i = 0; i < file.terms.size(); ++i) {
      const Term& term = file.terms[i];
      const Origin own{names_.size() - 1, file.lines[i], terms.size()};
      const Origin same = by_pair_.try_emplace(pair_of(term), own).first->second;
      const Origin first = same.file != own.file || is_forbidden(term) ? same : claim_source(term, own);
      if (first.file == own.file) {
        terms.push_back(std::move(file.terms[i]));
        continue;
      }
      if (same.file == own.file) by_pair_.erase(pair_of(term));
      const Term& winner = terms[first.term];
      const bool agrees = same.file != own.file && is_forbidden(term) == is_forbidden(winner);
      if (!agrees && ++conflicts <= kListedConflicts) {
        notes.push_back(fmt::format("{}:{}: {} gives way to {} ({}:{})", file.name, own.line, describe(term),
                                    describe(winner), names_[first.file], first.line));
      }
    }
    if (conflicts > kListedConflicts)
      notes.push_back(fmt::format("{}: {} more entries give way to earlier files", file.name,
                                  conflicts - kListedConflicts));
  }

  std::vector<Term> terms;

 private:
  struct Origin {
    size_t file;
    size_t line;
    size_t term;
  };

  // A term that matches in one case only leaves the others to later files.
  Origin claim_source(const Term& term, Origin own) {
    const std::string folded = comparable(term.source);
    const std::string exact = '\n' + to_nfc(term.source);
    for (const std::string& key : {folded, exact}) {
      if (const auto found = by_source_.find(key);
          found != by_source_.end() && found->second.file != own.file)
        return found->second;
    }
    by_source_.try_emplace(term.case_sensitive.value_or(false) ? exact : folded, own);
    return own;
  }

  static std::string describe(const Term& term) {
    return fmt::format("\"{}\" {} \"{}\"", term.source, is_forbidden(term) ? "never as" : "as", term.target);
  }

  std::vector<std::string> names_;
  StringMap<Origin> by_source_;
  StringMap<Origin> by_pair_;
};

}  // namespace

Glossary::Glossary(std::vector<Term> terms, const std::string& from, const std::string& to) {
  const auto languages = std::make_shared<const LanguagePair>(Language(from), Language(to));
  if (!languages->source.has_word_forms()) {
    notes_.push_back(fmt::format("no word forms are known for {}, so terms match only as they are written",
                                 languages->source.english_name()));
  }
  std::vector<Term> reversed;
  StringSet barred;
  for (const Term& term : terms) {
    if (!is_forbidden(term) || !barred.insert(pair_of(term)).second) continue;
    reversed.push_back({term.target, term.source.empty() ? term.target : term.source});
  }
  if (!reversed.empty()) {
    std::erase_if(terms, [&](const Term& term) { return barred.contains(pair_of(term)); });
    forbidden_ = std::make_shared<const Matcher>(
        std::move(reversed), std::make_shared<const LanguagePair>(languages->target, languages->source),
        Matcher::Binding::kAlways);
  }
  matcher_ = std::make_shared<const Matcher>(std::move(terms), languages, Matcher::Binding::kByContext);
}

std::span<const Term> Glossary::terms() const {
  return matcher_ ? matcher_->terms() : std::span<const Term>();
}

std::vector<Term> Glossary::entries() const {
  std::vector<Term> all(terms().begin(), terms().end());
  for (const Term& term : forbidden_ ? forbidden_->terms() : std::span<const Term>())
    all.push_back({.source = term.target, .target = term.source, .status = Term::Status::kForbidden});
  return all;
}

Glossary Glossary::merge(std::span<const Glossary> glossaries) {
  std::vector<Glossary> given;
  std::ranges::copy_if(glossaries, std::back_inserter(given), &Glossary::matcher);
  if (given.size() <= 1) return given.empty() ? Glossary() : given[0];
  const LanguagePair& languages = given[0].matcher_->languages();
  Merger merger;
  std::vector<std::string> conflicts;
  for (const Glossary& glossary : given) {
    check_same_languages("glossary", glossary.matcher_->languages(), "first one", languages);
    TermFile file{.terms = glossary.entries()};
    file.lines.resize(file.terms.size());
    merger.add(std::move(file), false, conflicts);
  }
  return {std::move(merger.terms), languages.source.tag(), languages.target.tag()};
}

Glossary Glossary::read(const std::vector<std::filesystem::path>& files, const GlossaryOptions& options) {
  if (files.empty() && options.keep.empty()) return {};
  const LanguagePair languages{Language(options.from), Language(options.to)};
  Merger merger;
  std::vector<std::string> notes;
  const auto add = [&](TermFile file, bool is_last) {
    if (!file.skipped_lines.empty()) {
      notes.push_back(fmt::format("{}: skipped {} entries with an empty side, the first on line {}",
                                  file.name, file.skipped_lines.size(), file.skipped_lines[0]));
    }
    if (file.terms.empty()) notes.push_back(fmt::format("{}: the glossary has no terms", file.name));
    std::ranges::move(file.notes, std::back_inserter(notes));
    merger.add(std::move(file), is_last, notes);
  };
  for (const Path& path : options.keep) add(read_kept_terms(path, options.tables), false);
  for (const Path& path : files) add(read_term_file(path, languages, options.tables), &path == &files.back());
  Glossary glossary(std::move(merger.terms), options.from, options.to);
  glossary.notes_.insert(glossary.notes_.begin(), notes.begin(), notes.end());
  return glossary;
}

}  // namespace termwise
