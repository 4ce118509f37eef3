// Finding the two languages' columns in a table.
#pragma once

#include "formats/table.h"

namespace termwise {

// A row is the header if it names both languages, or says source and target. Moves it out of the rows and
// sets the columns; false if there is none.
bool take_header(Table& table, const LanguagePair& languages, const TableOptions& options);

// For a table without a header: the first column is the source and the second the target. Throws if the table
// itself suggests otherwise.
void assume_columns(Table& table, const LanguagePair& languages, const TableOptions& options);

// `headings` has words in lower case. They match a cell's letters.
std::optional<size_t> find_heading(const Row& row, std::string_view headings);

}  // namespace termwise
