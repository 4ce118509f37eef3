#include "glossary/term_files.h"

#include "base/fail.h"
#include "base/strings.h"
#include "text/unicode.h"

namespace termwise {
namespace {

std::optional<bool> parse_flag(const Table& table, const Row& row, std::optional<size_t> column) {
  const std::string value = to_lower(row.cell(column));
  if (value.empty() || !column) return std::nullopt;
  // Spreadsheets write their own language's words for true and false.
  if (contains(split_words("true yes y 1 x sensitive exact wahr ja vrai oui verdadero sí"), value))
    return true;
  if (contains(split_words("false no n 0 insensitive ignore falsch nein faux non falso"), value))
    return false;
  fail("{}:{}: \"{}\" in column \"{}\" is neither true nor false", table.name, row.line, row.cell(column),
       table.header.cell(column));
}

Term make_term(std::string_view source, std::string_view target, std::string_view place) {
  if (std::max(count_chars(source), count_chars(target)) > kLongestTerm) {
    fail("{}: the term is longer than the limit of {} characters", place, kLongestTerm);
  }
  return {.source = std::string(source), .target = std::string(target)};
}

}  // namespace

TermFile read_term_table(const Path& path, const LanguagePair& languages, const ColumnChoice& columns) {
  const Table table = read_table(path, languages, columns);
  const auto part_of_speech = table.column({"pos", "partofspeech", "wordclass"});
  const auto case_sensitive = table.column({"case", "casesensitive", "matchcase"});
  const auto exact = table.column({"exact", "exactmatch"});
  TermFile file;
  for (const Row& row : table.rows) {
    if (row.empty()) continue;
    if (row.cell(table.source).empty() || row.cell(table.target).empty()) {
      file.skipped_lines.push_back(row.line);
      continue;
    }
    Term& term = file.terms.emplace_back(make_term(row.cell(table.source), row.cell(table.target),
                                                   fmt::format("{}:{}", table.name, row.line)));
    term.part_of_speech = row.cell(part_of_speech);
    term.case_sensitive = parse_flag(table, row, case_sensitive);
    term.exact = parse_flag(table, row, exact).value_or(false);
  }
  return file;
}

std::vector<Term> parse_term_line(std::string_view line, std::string_view place) {
  std::vector<std::string_view> fields = split(line, "\t");
  while (!fields.empty() && trim(fields.back()).empty()) fields.pop_back();
  fields.resize(fields.size() + fields.size() % 2);
  std::vector<Term> terms;
  for (size_t i = 0; i < fields.size(); i += 2) {
    const Term& term = terms.emplace_back(make_term(trim(fields[i]), trim(fields[i + 1]), place));
    if (term.source.empty() || term.target.empty()) {
      fail("{}: term {} has no {}; give source and target in turn, separated by tabs", place, terms.size(),
           term.source.empty() ? "source" : "target");
    }
  }
  return terms;
}

}  // namespace termwise
