// Tables of two languages, in TSV or CSV, as people type them and spreadsheets save them.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "text/language.h"

namespace termwise {

constexpr size_t kLargestTable = size_t{1} << 30;

struct Row {
  size_t line = 0;
  std::vector<std::string> cells;  // trimmed

  bool empty() const {
    return std::ranges::all_of(cells, [](const std::string& cell) { return cell.empty(); });
  }
  // Empty past the row's end, or without a column.
  std::string_view cell(std::optional<size_t> column) const {
    return column && *column < cells.size() ? std::string_view(cells[*column]) : std::string_view();
  }
};

// Columns chosen by the user, each a heading or a number from 1.
struct ColumnChoice {
  std::string source;
  std::string target;
};

struct Table {
  std::string name;
  Row header;             // without cells if there is none
  std::vector<Row> rows;  // below the header
  size_t source = 0;
  size_t target = 1;

  // The first column with one of these headings, which are in lower case and hold only letters.
  std::optional<size_t> column(std::initializer_list<std::string_view> headings) const;
};

// A row is the header if it names both languages, or says source and target. Without one, the first column is
// the source and the second the target. Throws if either column is missing.
Table read_table(const Path& path, const LanguagePair& languages, const ColumnChoice& choice = {});

}  // namespace termwise
