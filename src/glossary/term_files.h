// Reading terms: glossaries, lists of terms to keep, and files that give the terms of each input line.
#pragma once

#include "base/files.h"
#include "termwise/glossary.h"
#include "text/language.h"

namespace termwise {

// In characters, for either side of a term.
constexpr size_t kLongestTerm = 2000;

struct TermFile {
  std::string name;
  std::vector<Term> terms;
  std::vector<size_t> lines;          // of each term
  std::vector<size_t> skipped_lines;  // of entries with an empty side
  std::vector<std::string> notes;

  // Skips it if a side is empty. A forbidden term needs no source.
  void add(Term term, size_t line);
  // Nothing for an empty or unknown word, and a note for the first unknown one.
  std::optional<Term::Status> status_of(std::string_view word, size_t line);
};

// A table, a TBX file, or the pairs of a TMX, XLIFF or PO file.
TermFile read_term_file(const Path& path, const LanguagePair& languages, const TableOptions& options);

// A term on each line, which is its own translation.
TermFile read_kept_terms(const Path& path, const TableOptions& options);

// "source TAB target TAB source TAB target ...". `place` is for messages.
std::vector<Term> parse_term_line(std::string_view line, std::string_view place);

}  // namespace termwise
