#include "formats/table.h"

#include "base/strings.h"
#include "formats/columns.h"
#include "formats/delimited.h"
#include "formats/file_languages.h"
#include "formats/lines.h"
#include "formats/text_file.h"
#include "formats/workbook.h"

namespace termwise {
namespace {

std::vector<Row> read_rows(const Path& path, const TableOptions& options) {
  const std::string text = read_table_text(path, options);
  if (trim(text).starts_with("<?xml"))
    fail("{}:1: this is XML, not a table; end its name in .tmx, .tbx or .xlf", path.string());
  std::vector<Row> rows = parse_delimited(text, path);
  // OmegaT starts its glossaries with such a line.
  std::erase_if(rows, [](const Row& row) { return row.cells.size() == 1 && row.cells[0].starts_with('#'); });
  return rows;
}

// Some tables name the two languages in every row.
void select_by_language(Table& table, const LanguagePair& languages) {
  const auto from = table.column("sourcelang sourcelanguage srclang");
  const auto to = table.column("targetlang targetlanguage tgtlang trglang");
  if (!from || !to || table.rows.empty()) return;
  FileLanguages codes(languages);
  const size_t line = table.rows[0].line;
  size_t left = 0;
  std::erase_if(table.rows, [&](Row& row) {
    const FileDirection direction = codes.direction(row.cell(from), row.cell(to));
    row.cells.resize(std::max({row.cells.size(), table.sources[0] + 1, table.targets[0] + 1}));
    if (direction == FileDirection::kReverse)
      std::swap(row.cells[table.sources[0]], row.cells[table.targets[0]]);
    left += direction != FileDirection::kOther && !row.empty() ? 1 : 0;
    return direction == FileDirection::kOther;
  });
  if (left == 0) codes.fail_absent(table.name, line);
}

}  // namespace

std::optional<size_t> Table::column(std::string_view headings) const {
  return find_heading(header, headings);
}

std::string read_table_text(const Path& path, const TableOptions& options) {
  ByteReader reader(path);
  return TextFile(reader.read_all(kLargestTable), reader.name(), options.encoding,
                  ", or name its encoding with --encoding")
      .text();
}

std::vector<Table> read_tables(const Path& path, const LanguagePair& languages, const TableOptions& options) {
  std::vector<Table> tables;
  const std::string extension = extension_of(path);
  if (extension == ".tbx") fail("{}: a termbase is not a corpus; give it with --glossary", path.string());
  if (is_one_of(extension, ".ods .numbers .xlsb .sdltb .sdltm"))
    fail("{}: cannot read {} files; save it as XLSX, CSV, TBX or TMX", path.string(), extension);
  if (is_one_of(extension, ".xlsx .xlsm .xls")) {
    for (Worksheet& sheet : read_workbook(ByteReader(path).read_all(kLargestTable), path))
      tables.push_back({fmt::format("{}[{}]", path.string(), sheet.name), {}, std::move(sheet.rows)});
  } else {
    tables.push_back({path, {}, read_rows(path, options)});
  }
  size_t headed = 0;
  for (Table& table : tables) headed += take_header(table, languages, options) ? 1 : 0;
  if (headed > 0) std::erase_if(tables, [](const Table& table) { return table.sources.empty(); });
  if (headed == 0 && tables.size() > 1 && options.source_column.empty() && options.target_column.empty()) {
    fail(
        "{}: none of the {} sheets has a header that names {} and {}; name the columns with --source-column "
        "and --target-column",
        path.string(), tables.size(), languages.source.english_name(), languages.target.english_name());
  }
  for (Table& table : tables)
    headed > 0 ? select_by_language(table, languages) : assume_columns(table, languages, options);
  return tables;
}

}  // namespace termwise
