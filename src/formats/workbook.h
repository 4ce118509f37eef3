// The cells of an XLSX workbook (ECMA-376, SpreadsheetML).
#pragma once

#include "formats/table.h"

namespace termwise {

struct Worksheet {
  std::string name;
  std::vector<Row> rows;
};

// The visible sheets that hold anything. A formula gives its last value, and a cell that is merged downwards
// stands in each of its rows.
std::vector<Worksheet> read_workbook(std::string_view bytes, const std::string& name);

}  // namespace termwise
