#include "mining/sheet.h"

#include "base/strings.h"
#include "text/unicode.h"

namespace termwise::mining {
namespace {

// A spreadsheet that expects another delimiter starts a cell after any comma or semicolon.
std::string without_formulas(std::string_view cell) {
  std::string text;
  bool may_start_cell = true;
  for (size_t at = 0; at < cell.size();) {
    const char32_t c = next_char(cell, at);
    if (may_start_cell && contains(std::u32string_view(U"=+-@＝＋－＠"), c)) text += '\'';
    append_char(text, c < U' ' ? U' ' : c);
    may_start_cell = c == U',' || c == U';' || (may_start_cell && (c <= U' ' || c == U'"'));
  }
  return text;
}

std::string in_quotes(const std::string& cell) {
  if (cell.find_first_of("\",;") == std::string::npos) return cell;
  std::string text = "\"";
  for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
  return text + '"';
}

}  // namespace

Sheet::Sheet(const Path& path)
    : file_(path), delimiter_(to_lower(path.extension().string()) == ".csv" ? ',' : '\t') {
  if (path != "-") file_.write("\uFEFF");
}

void Sheet::add_row(const std::vector<std::string>& cells) {
  std::string line;
  for (const std::string& cell : cells) line += in_quotes(without_formulas(cell)) + delimiter_;
  line.back() = '\n';
  file_.write(line);
}

}  // namespace termwise::mining
