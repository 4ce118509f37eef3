// Tables of two languages, in TSV, CSV or XLSX, as people type them and spreadsheets save them.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "termwise/tables.h"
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

struct Table {
  std::string name;
  Row header;             // without cells if there is none
  std::vector<Row> rows;  // below the header
  // Further columns under the same heading hold synonyms.
  std::vector<size_t> sources;
  std::vector<size_t> targets;

  // The first column with one of these headings, which are in lower case and hold only letters.
  std::optional<size_t> column(std::string_view headings) const;
};

// The table of a TSV or CSV file, or those of a workbook's sheets.
std::vector<Table> read_tables(const Path& path, const LanguagePair& languages,
                               const TableOptions& options = {});

// A text file that is read like a table, with the same encodings and limit.
std::string read_table_text(const Path& path, const TableOptions& options);

}  // namespace termwise
