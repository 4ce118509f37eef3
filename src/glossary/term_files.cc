#include "glossary/term_files.h"

#include "base/fail.h"
#include "base/strings.h"
#include "formats/bilingual.h"
#include "formats/formulas.h"
#include "formats/lines.h"
#include "formats/table.h"
#include "glossary/dictionary.h"
#include "glossary/tbx.h"
#include "text/unicode.h"

namespace termwise {
namespace {

constexpr size_t kFewestJudged = 3;
constexpr size_t kMostJudged = 30;

std::optional<bool> as_flag(std::string_view cell) {
  const std::string value = to_lower(cell);
  // Spreadsheets write their own language's words for true and false.
  if (is_one_of(value, "true yes y 1 x sensitive exact wahr ja vrai oui verdadero sí")) return true;
  if (is_one_of(value, "false no n 0 insensitive ignore falsch nein faux non falso")) return false;
  return std::nullopt;
}

std::optional<bool> parse_flag(const Table& table, const Row& row, std::optional<size_t> column) {
  if (row.cell(column).empty()) return std::nullopt;
  if (const std::optional<bool> flag = as_flag(row.cell(column))) return flag;
  fail("{}:{}: \"{}\" in column \"{}\" is neither true nor false", table.name, row.line, row.cell(column),
       table.header.cell(column));
}

bool is_too_long(const Term& term) {
  return std::max(term.source.size(), term.target.size()) > kLongestTerm &&
         std::max(count_chars(term.source), count_chars(term.target)) > kLongestTerm;
}

// Where both languages have one script, only a dictionary can show that a table without a header is the wrong
// way round. Its terms would then never be found.
void check_order(const Table& table, const LanguagePair& languages) {
  const Dictionary* of_source = Dictionary::of(languages.source);
  const Dictionary* dictionary = of_source != nullptr ? of_source : Dictionary::of(languages.target);
  if (dictionary == nullptr || table.rows.size() < kFewestJudged) return;
  const auto is_known = [&](std::string_view cell) {
    return !cell.empty() && std::ranges::all_of(split_any(cell, " -"), [&](std::string_view word) {
      return dictionary->has(std::string(word));
    });
  };
  size_t judged = 0;
  size_t reversed = 0;
  for (size_t i = 0; i < table.rows.size(); i += table.rows.size() / kMostJudged + 1, ++judged) {
    const Row& row = table.rows[i];
    reversed +=
        is_known(row.cell(of_source != nullptr ? 1 : 0)) && !is_known(row.cell(of_source != nullptr ? 0 : 1))
            ? 1
            : 0;
  }
  if (3 * reversed > 2 * judged) {
    fail(
        "{}:{}: the table has no header, and {} seems to come first; name the columns with --source-column "
        "and --target-column",
        table.name, table.rows[0].line, languages.target.english_name());
  }
}

void add_rows(const Table& table, TermFile& file) {
  const auto part_of_speech = table.column("pos partofspeech wordclass");
  const auto case_sensitive = table.column("case casesensitive matchcase");
  const auto exact = table.column("exact exactmatch");
  const auto status = table.column("status termstatus usagestatus administrativestatus");
  const auto forbidden = table.column("forbidden deprecated");
  file.terms.reserve(file.terms.size() + table.rows.size());
  for (const Row& row : table.rows) {
    if (row.empty()) continue;
    Term term{.part_of_speech = std::string(row.cell(part_of_speech)),
              .case_sensitive = parse_flag(table, row, case_sensitive),
              .exact = parse_flag(table, row, exact).value_or(false),
              .status = file.status_of(row.cell(status), row.line).value_or(Term::Status::kAllowed)};
    // Such a column either marks the row's own target, or names another.
    const bool names_other = !row.cell(forbidden).empty() && !as_flag(row.cell(forbidden));
    if (as_flag(row.cell(forbidden)).value_or(false)) term.status = Term::Status::kForbidden;
    for (const size_t source : table.sources) {
      term.source = without_guards(row.cell(source));
      if (names_other)
        file.add({.source = term.source,
                  .target = std::string(row.cell(forbidden)),
                  .status = Term::Status::kForbidden},
                 row.line);
      for (const size_t target : table.targets) {
        term.target = without_guards(row.cell(target));
        const bool is_first = source == table.sources[0] && target == table.targets[0];
        if (is_first || (!term.source.empty() && !term.target.empty())) file.add(term, row.line);
      }
    }
  }
}

}  // namespace

void TermFile::add(Term term, size_t line) {
  if (is_too_long(term))
    fail("{}:{}: the term is longer than the limit of {} characters", name, line, kLongestTerm);
  if (!term.target.empty() && (!term.source.empty() || term.status == Term::Status::kForbidden)) {
    terms.push_back(std::move(term));
    lines.push_back(line);
  } else if (skipped_lines.empty() || skipped_lines.back() != line) {
    skipped_lines.push_back(line);
  }
}

std::optional<Term::Status> TermFile::status_of(std::string_view word, size_t line) {
  if (trim(word).empty()) return std::nullopt;
  std::string letters = fold(word);
  std::erase_if(letters, [](char c) { return !is_ascii_letter(c); });
  // TBX writes preferredTerm-admn-sts.
  letters = letters.substr(0, letters.find("term"));
  if (is_one_of(letters, "preferred recommended standardized legal regulated"))
    return Term::Status::kPreferred;
  if (is_one_of(letters, "admitted allowed permitted accepted")) return Term::Status::kAdmitted;
  if (is_one_of(
          letters,
          "forbidden deprecated superseded obsolete notrecommended donotuse rejected banned prohibited"))
    return Term::Status::kForbidden;
  if (notes.empty() && letters != "approved") {
    notes.push_back(fmt::format(
        "{}:{}: the status \"{}\" is not preferred, admitted or forbidden, so such terms are used", name,
        line, first_chars(trim(word), 40)));
  }
  return std::nullopt;
}

TermFile read_term_file(const Path& path, const LanguagePair& languages, const TableOptions& options) {
  if (is_one_of(extension_of(path), ".tbx .xml")) return read_tbx(path, languages);
  TermFile file{path};
  if (is_bilingual(path)) {
    file.notes.push_back(read_finished(path, languages, [&](const BilingualEntry& entry) {
      file.add({std::string(trim(entry.source.plain())), std::string(trim(entry.target.plain()))},
               entry.line);
    }));
    return file;
  }
  for (const Table& table : read_tables(path, languages, options)) {
    if (table.header.empty() && options.source_column.empty() && options.target_column.empty())
      check_order(table, languages);
    add_rows(table, file);
  }
  return file;
}

TermFile read_kept_terms(const Path& path, const TableOptions& options) {
  TermFile file{path};
  const std::string text = read_table_text(path, options);
  for (size_t number = 1; const std::string_view line : split(text, "\n")) {
    const std::string term(trim(line));
    if (contains(term, '\t'))
      fail("{}:{}: the line has a tab; give one term on each line", file.name, number);
    // "Word" is not every "word".
    const std::optional<bool> case_sensitive = any_char(term, is_upper) ? std::optional(true) : std::nullopt;
    if (!term.empty())
      file.add({.source = term, .target = term, .case_sensitive = case_sensitive, .exact = true}, number);
    ++number;
  }
  return file;
}

std::vector<Term> parse_term_line(std::string_view line, std::string_view place) {
  std::vector<std::string_view> fields = split(line, "\t");
  while (!fields.empty() && trim(fields.back()).empty()) fields.pop_back();
  fields.resize(fields.size() + fields.size() % 2);
  std::vector<Term> terms;
  for (size_t i = 0; i < fields.size(); i += 2) {
    const Term& term = terms.emplace_back(std::string(trim(fields[i])), std::string(trim(fields[i + 1])));
    if (is_too_long(term))
      fail("{}: the term is longer than the limit of {} characters", place, kLongestTerm);
    if (term.source.empty() || term.target.empty()) {
      fail("{}: term {} has no {}; give source and target in turn, separated by tabs", place, terms.size(),
           term.source.empty() ? "source" : "target");
    }
  }
  return terms;
}

}  // namespace termwise
