#include "mining/sheet.h"

#include "base/fail.h"
#include "base/strings.h"
#include "formats/formulas.h"
#include "text/unicode.h"

namespace termwise::mining {
namespace {

std::string in_quotes(const std::string& cell) {
  if (std::ranges::none_of(cell, [](char c) { return c == '"' || c == ',' || c == ';'; })) return cell;
  std::string text = "\"";
  for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
  return text + '"';
}

char delimiter_for(const Path& path) {
  const std::string extension = to_lower(path.extension().string());
  if (is_one_of(extension, ".xlsx .xls .ods .tbx .tmx .json .gz .xz .zip"))
    fail<UsageError>("{}: cannot write {} files; end the name in .csv or .tsv, which spreadsheets open",
                     path.string(), extension);
  return extension == ".csv" ? ',' : '\t';
}

}  // namespace

Sheet::Sheet(const Path& path) : delimiter_(delimiter_for(path)), file_(path) {
  if (path != "-") file_.write("\uFEFF");
}

void Sheet::add_row(const std::vector<std::string>& cells) {
  std::string line;
  for (const std::string& cell : cells) line += in_quotes(without_formulas(cell)) + delimiter_;
  line.back() = '\n';
  file_.write(line);
}

}  // namespace termwise::mining
