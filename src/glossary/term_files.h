// Reading terms: glossary tables, and files that give the terms of each input line.
#pragma once

#include "formats/table.h"
#include "termwise/glossary.h"

namespace termwise {

// In characters, for either side of a term.
constexpr size_t kLongestTerm = 2000;

struct TermFile {
  std::vector<Term> terms;
  std::vector<size_t> skipped_lines;  // those with an empty side
};

TermFile read_term_table(const Path& path, const LanguagePair& languages, const ColumnChoice& columns);

// "source TAB target TAB source TAB target ...". `place` is for messages.
std::vector<Term> parse_term_line(std::string_view line, std::string_view place);

}  // namespace termwise
