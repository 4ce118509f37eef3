#include "formats/formulas.h"

#include "base/strings.h"
#include "text/unicode.h"

namespace termwise {
namespace {

bool is_formula(std::string_view text) {
  return contains(std::u32string_view(U"=+-@＝＋－＠"), first_char(text));
}

// Calls visit(rest, may_start_cell) for each byte. A spreadsheet that expects another delimiter starts a cell
// after any comma or semicolon.
template <class Visit>
void for_each_byte(std::string_view cell, const Visit& visit) {
  for (bool may_start_cell = true; !cell.empty(); cell.remove_prefix(1)) {
    visit(cell, may_start_cell);
    const auto c = static_cast<unsigned char>(cell[0]);
    may_start_cell = c == ',' || c == ';' || (may_start_cell && (c <= ' ' || c == '"'));
  }
}

}  // namespace

std::string without_formulas(std::string_view cell) {
  std::string text;
  text.reserve(cell.size());
  for_each_byte(cell, [&](std::string_view rest, bool may_start_cell) {
    if (may_start_cell && is_formula(rest)) text += '\'';
    text += static_cast<unsigned char>(rest[0]) < ' ' ? ' ' : rest[0];
  });
  return text;
}

std::string without_guards(std::string_view cell) {
  if (std::ranges::count(cell, '\'') == 0 || cell.ends_with('\'')) return std::string(cell);
  std::string text;
  for_each_byte(cell, [&](std::string_view rest, bool may_start_cell) {
    if (!may_start_cell || rest[0] != '\'' || !is_formula(rest.substr(1))) text += rest[0];
  });
  return text;
}

}  // namespace termwise
