#include "formats/columns.h"

#include <fmt/ranges.h>

#include <climits>

#include "base/fail.h"
#include "base/strings.h"
#include "text/unicode.h"

namespace termwise {
namespace {

// Title rows may stand above the header.
constexpr size_t kHeaderRows = 20;
constexpr ptrdiff_t kMostTitlePairs = 3;
constexpr size_t kLongestHeading = 100;
constexpr size_t kSampleRows = 200;
constexpr std::string_view kOtherHeadings =
    "note notes comment comments definition descr description context example pos partofspeech case exact "
    "status gender";

std::string quoted_cells(const Row& row) {
  std::vector<std::string_view> cells;
  for (const std::string_view cell : row.cells)
    cells.push_back(first_chars(cell.substr(0, cell.find('\n')), 40));
  return fmt::format("\"{}\"", fmt::join(cells, "\", \""));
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

  int score(std::string_view heading) const {
    if (heading.size() > kLongestHeading) return 0;
    const auto spelling = [](std::string_view text) { return replaced(fold(to_nfc(text)), "_", "-"); };
    if (!choice.empty() && !chosen_number()) return spelling(heading) == spelling(choice) ? 1 : 0;
    const std::string lower = to_lower(to_nfc(heading));
    const auto is_other = [](std::string_view word) { return is_one_of(word, kOtherHeadings); };
    if (std::ranges::any_of(split_any(lower, " _-()[]:"), is_other)) return 0;
    // These more often head a column of numbers than Indonesian or Norwegian.
    return std::min(language.named_by(to_nfc(heading), other), is_one_of(lower, "id no") ? 1 : INT_MAX);
  }

  // The columns that `row` names best for this side. `taken` are the other side's, for pairs such as en-US
  // and en-GB.
  std::vector<size_t> named_in(const Row& row, const std::vector<size_t>& taken = {}) const {
    std::vector<size_t> best;
    for (int most = 1; const std::string& cell : row.cells) {
      const size_t column = &cell - row.cells.data();
      const int own = cell.empty() || contains(taken, column) ? 0 : score(cell);
      if (own > most) best.clear();
      if (own >= most) best.push_back(column);
      most = std::max(most, own);
    }
    if (!best.empty() || (!choice.empty() && !chosen_number())) return best;
    const auto by_role = find_heading(row, fmt::format("{0} {0}term {0}text {0}string {0}segment", role));
    return by_role ? std::vector{*by_role} : best;
  }

  std::vector<size_t> settle(std::vector<size_t> named, const Table& table) const {
    if (const std::optional<size_t> number = chosen_number()) return {*number};
    for (const size_t column : named) {
      if (table.header.cells[column] == table.header.cells[named[0]]) continue;
      fail("{}:{}: both \"{}\" and \"{}\" could be the {} column; name one with --{}-column", table.name,
           table.header.line, table.header.cells[named[0]], table.header.cells[column],
           language.english_name(), role);
    }
    return named;
  }

  [[noreturn]] void fail_missing(const std::string& file, const Row& row) const {
    fail("{}:{}: no {} column (the row holds {}); head one \"{}\", or name one with --{}-column", file,
         row.line, choice.empty() ? language.english_name() : '"' + choice + '"', quoted_cells(row),
         language.tag(), role);
  }
};

// Whether a first row that names only one side is a header that lacks the other, rather than an entry for a
// word such as "source" or "English".
bool is_incomplete_header(const Row& row, const Side& named, size_t column) {
  if (find_heading(row, kOtherHeadings)) return true;
  return named.score(row.cells[column]) > 0 && std::ranges::any_of(row.cells, [&](const std::string& cell) {
           return &cell != &row.cells[column] && Language::is_any_named_by(cell);
         });
}

bool is_blank(const Table& table, size_t column) {
  return std::ranges::all_of(table.rows, [&](const Row& row) { return row.cell(column).empty(); });
}

// As "Term,Translation" and "ID,Term,Notes" do.
bool reads_as_header(const Row& row) {
  if (row.cells.size() == 2) return find_heading(row, "term") == 0 && find_heading(row, "translation") == 1;
  const std::string headings = std::string(kOtherHeadings) + " id key term translation";
  return std::ranges::count_if(
             row.cells,
             [&](const std::string& cell) { return find_heading({0, {cell}}, headings).has_value(); }) > 1 &&
         find_heading({0, {row.cells[0], row.cells[1]}}, headings);
}

// Why the first two columns are probably not the source and the target; empty if they may be.
std::string find_doubt(const Table& table, const Row& first, const LanguagePair& languages) {
  const auto is_language = [](const std::string& cell) { return Language::is_any_named_by(cell); };
  if (std::ranges::count_if(first.cells, is_language) > 1 &&
      !languages.source.named_by(first.cells[0], languages.target))
    return "it names other languages";
  if (reads_as_header(first)) return "it reads as a header that names no language";
  size_t pairs = 0;
  size_t numbered = 0;
  size_t reversed = 0;
  for (const Row& row : std::span(table.rows).first(std::min(kSampleRows, table.rows.size()))) {
    if (row.cell(0).empty() || row.cell(1).empty()) continue;
    ++pairs;
    numbered += !row.cell(2).empty() && !any_char(row.cells[0], is_letter) ? 1 : 0;
    reversed += !languages.source.has_letter_in(row.cells[0]) &&
                languages.source.has_letter_in(row.cells[1]) &&
                languages.target.has_letter_in(row.cells[0]) && !languages.target.has_letter_in(row.cells[1]);
  }
  if (2 * numbered > pairs) return "the first column holds numbers";
  return 4 * reversed > 3 * pairs ? fmt::format("the first column looks {}", languages.target.english_name())
                                  : "";
}

}  // namespace

std::optional<size_t> find_heading(const Row& row, std::string_view headings) {
  for (size_t i = 0; i < row.cells.size(); ++i) {
    std::string letters = to_lower(row.cells[i]);
    std::erase_if(letters, [](char c) { return (c & 0x80) == 0 && !is_ascii_letter(c); });
    if (is_one_of(letters, headings)) return i;
  }
  return std::nullopt;
}

bool take_header(Table& table, const LanguagePair& languages, const TableOptions& options) {
  const Side source{languages.source, languages.target, "source", options.source_column};
  const Side target{languages.target, languages.source, "target", options.target_column};
  for (size_t i = 0; i < std::min(kHeaderRows, table.rows.size()); ++i) {
    const std::vector<size_t> from = source.named_in(table.rows[i]);
    const std::vector<size_t> to = from.empty() ? from : target.named_in(table.rows[i], from);
    if (to.empty()) continue;
    const auto is_pair = [&](const Row& row) {
      return !row.cell(from[0]).empty() && !row.cell(to[0]).empty();
    };
    if (std::ranges::count_if(std::span(table.rows).first(i), is_pair) > kMostTitlePairs) {
      fail("{}:{}: this row reads as a header, but entries stand above it; put a header on the first line",
           table.name, table.rows[i].line);
    }
    table.header = table.rows[i];
    table.rows.erase(table.rows.begin(), table.rows.begin() + static_cast<ptrdiff_t>(i) + 1);
    // Sheets that were pasted together repeat it.
    std::erase_if(table.rows, [&](const Row& row) { return row.cells == table.header.cells; });
    table.sources = source.settle(from, table);
    table.targets = target.settle(to, table);
    for (const size_t column : {table.sources[0], table.targets[0]}) {
      if (is_blank(table, column) && !std::ranges::all_of(table.rows, &Row::empty))
        fail("{}:{}: column \"{}\" is empty", table.name, table.header.line, table.header.cell(column));
    }
    return true;
  }
  return false;
}

void assume_columns(Table& table, const LanguagePair& languages, const TableOptions& options) {
  const Side source{languages.source, languages.target, "source", options.source_column};
  const Side target{languages.target, languages.source, "target", options.target_column};
  table.sources = {source.chosen_number().value_or(target.chosen_number() == 0 ? 1 : 0)};
  table.targets = {target.chosen_number().value_or(table.sources[0] == 1 ? 0 : 1)};
  if (std::ranges::all_of(table.rows, &Row::empty)) return;
  const auto wide = std::ranges::find_if(table.rows, [](const Row& row) { return !row.cell(1).empty(); });
  const Row& first = wide == table.rows.end() ? *std::ranges::find_if_not(table.rows, &Row::empty) : *wide;
  for (const auto& [side, other] : {std::pair(&target, &source), std::pair(&source, &target)}) {
    if (side->chosen_number()) continue;
    const std::vector<size_t> named = other->named_in(first);
    const bool is_header =
        !named.empty() && (!other->choice.empty() || is_incomplete_header(first, *other, named[0]));
    if ((is_header || !side->choice.empty()) && side->named_in(first, named).empty())
      side->fail_missing(table.name, first);
  }
  if (is_blank(table, table.targets[0])) target.fail_missing(table.name, first);
  if (is_blank(table, table.sources[0])) source.fail_missing(table.name, first);
  if (!options.source_column.empty() || !options.target_column.empty()) {
    if (wide == table.rows.end() || !reads_as_header(first)) return;
    table.header = first;
    table.rows.erase(table.rows.begin(), wide + 1);
  } else if (const std::string doubt = find_doubt(table, first, languages); !doubt.empty()) {
    fail(
        "{}:{}: cannot tell the columns from the row {}: {}; name them with --source-column and "
        "--target-column",
        table.name, first.line, quoted_cells(first), doubt);
  }
}

}  // namespace termwise
