#include "formats/table.h"

#include <fmt/ranges.h>

#include "base/fail.h"
#include "base/strings.h"
#include "formats/delimited.h"
#include "formats/lines.h"
#include "text/encoding.h"
#include "text/unicode.h"

namespace termwise {
namespace {

// Title rows may stand above the header.
constexpr size_t kHeaderRows = 20;
constexpr ptrdiff_t kMostTitlePairs = 3;

std::string read_text(ByteReader& reader) {
  std::string bytes;
  while (reader.read_into(bytes)) {
    if (bytes.size() > kLargestTable) fail("{}: the table is larger than the limit of 1 GiB", reader.name());
  }
  std::string text = decode_by_mark(bytes);
  size_t line_number = 0;
  for (const std::string_view line : split(text, "\n")) check_utf8(line, reader.name(), ++line_number);
  return text;
}

std::optional<size_t> find_heading(const Row& row, std::initializer_list<std::string_view> headings) {
  for (size_t i = 0; i < row.cells.size(); ++i) {
    std::string letters = to_lower(row.cells[i]);
    std::erase_if(letters, [](char c) { return (c & 0x80) == 0 && !is_ascii_letter(c); });
    if (contains(headings, letters)) return i;
  }
  return std::nullopt;
}

struct Side {
  const Language& language;
  const Language& other;
  std::string role;
  const std::string& choice;

  std::optional<size_t> chosen_number() const {
    const size_t number = parse_number<size_t>(choice).value_or(0);
    return number > 0 ? std::optional(number - 1) : std::nullopt;
  }

  // The column that `row` names for this side. `taken` is the other side's, for pairs such as en-US and
  // en-GB.
  std::optional<size_t> named_in(const Row& row, std::optional<size_t> taken) const {
    const bool by_heading = !choice.empty() && !chosen_number();
    std::optional<size_t> found;
    for (size_t i = 0; i < row.cells.size(); ++i) {
      if (i == taken) continue;
      if (spelling(row.cells[i]) == spelling(by_heading ? choice : language.tag())) return i;
      if (!found && !by_heading && language.is_named_by(row.cells[i], other)) found = i;
    }
    if (found || by_heading) return found;
    return find_heading(row, {role, role + "term", role + "text", role + "string", role + "segment"});
  }

  [[noreturn]] void fail_missing(const std::string& file, const Row& row) const {
    fail("{}:{}: no {} column (the row holds \"{}\"); head one \"{}\" or \"{}\"", file, row.line,
         choice.empty() ? language.english_name() : '"' + choice + '"', fmt::join(shortened(row), "\", \""),
         language.tag(), role);
  }

 private:
  static std::string spelling(std::string_view heading) {
    std::string text = to_lower(heading);
    std::ranges::replace(text, '_', '-');
    return text;
  }
  static std::vector<std::string_view> shortened(const Row& row) {
    std::vector<std::string_view> cells;
    for (const std::string_view cell : row.cells)
      cells.push_back(first_chars(cell.substr(0, cell.find('\n')), 40));
    return cells;
  }
};

// Whether a first row that names only one side is a header that lacks the other, rather than an entry for a
// word such as "source" or "English".
bool is_incomplete_header(const Row& row, const Side& named, size_t column) {
  if (find_heading(row, {"note", "notes", "comment", "comments", "definition", "description", "context",
                         "pos", "partofspeech", "case", "exact"})) {
    return true;
  }
  if (!named.language.is_named_by(row.cells[column], named.other)) return false;
  return std::ranges::any_of(row.cells, [&](const std::string& cell) {
    return &cell != &row.cells[column] && Language::is_any_named_by(cell);
  });
}

bool is_blank(const Table& table, size_t column) {
  return std::ranges::all_of(table.rows, [&](const Row& row) { return row.cell(column).empty(); });
}

}  // namespace

std::optional<size_t> Table::column(std::initializer_list<std::string_view> headings) const {
  return find_heading(header, headings);
}

Table read_table(const Path& path, const LanguagePair& languages, const ColumnChoice& choice) {
  ByteReader reader(path);
  Table table{.name = reader.name()};
  table.rows = parse_delimited(read_text(reader), table.name);
  if (std::ranges::all_of(table.rows, &Row::empty)) return table;
  const Side source{languages.source, languages.target, "source", choice.source};
  const Side target{languages.target, languages.source, "target", choice.target};

  for (size_t i = 0; i < std::min(kHeaderRows, table.rows.size()); ++i) {
    const std::optional<size_t> from = source.named_in(table.rows[i], std::nullopt);
    const std::optional<size_t> to = target.named_in(table.rows[i], from);
    if (!from || !to) continue;
    const auto is_pair = [&](const Row& row) { return !row.cell(from).empty() && !row.cell(to).empty(); };
    if (std::ranges::count_if(std::span(table.rows).first(i), is_pair) > kMostTitlePairs) {
      fail("{}:{}: this row reads as a header, but entries stand above it; put a header on the first line",
           table.name, table.rows[i].line);
    }
    table.header = table.rows[i];
    table.rows.erase(table.rows.begin(), table.rows.begin() + static_cast<ptrdiff_t>(i) + 1);
    table.source = source.chosen_number().value_or(*from);
    table.target = target.chosen_number().value_or(*to);
    for (const size_t column : {table.source, table.target}) {
      if (is_blank(table, column) && !std::ranges::all_of(table.rows, &Row::empty)) {
        fail("{}:{}: column \"{}\" is empty", table.name, table.header.line, table.header.cell(column));
      }
    }
    return table;
  }

  const auto wide = std::ranges::find_if(table.rows, [](const Row& row) { return !row.cell(1).empty(); });
  const Row& first = wide == table.rows.end() ? *std::ranges::find_if_not(table.rows, &Row::empty) : *wide;
  for (const auto& [side, other] : {std::pair(&target, &source), std::pair(&source, &target)}) {
    if (side->chosen_number()) continue;
    const std::optional<size_t> named = other->named_in(first, std::nullopt);
    const bool is_header = named && (!other->choice.empty() || is_incomplete_header(first, *other, *named));
    if ((is_header || !side->choice.empty()) && !side->named_in(first, named))
      side->fail_missing(table.name, first);
  }
  table.source = source.chosen_number().value_or(0);
  table.target = target.chosen_number().value_or(1);
  for (const auto& [side, column] : {std::pair(&target, table.target), std::pair(&source, table.source)}) {
    if (is_blank(table, column)) side->fail_missing(table.name, first);
  }
  return table;
}

}  // namespace termwise
