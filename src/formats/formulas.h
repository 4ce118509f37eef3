// Keeping a spreadsheet from taking a cell of text for a formula.
#pragma once

#include <string>
#include <string_view>

namespace termwise {

// With an apostrophe before each sign that could start one, and with spaces for control characters.
std::string without_formulas(std::string_view cell);
// Takes those apostrophes out again, unless the cell ends as a quotation does.
std::string without_guards(std::string_view cell);

}  // namespace termwise
