// Writing a table that a spreadsheet opens as it is, and that read_table() reads back.
#pragma once

#include <vector>

#include "base/files.h"

namespace termwise::mining {

class Sheet {
 public:
  // CSV if the name ends in .csv, and otherwise TSV. A file starts with a byte order mark, without which
  // Excel does not read it as UTF-8; standard output does not.
  explicit Sheet(const Path& path);

  // Tabs and line ends become spaces. What a spreadsheet would take for a formula gets an apostrophe before
  // it.
  void add_row(const std::vector<std::string>& cells);
  void commit() { file_.commit(); }

 private:
  char delimiter_;
  OutputFile file_;
};

}  // namespace termwise::mining
