// Cutting delimited text into rows and cells (RFC 4180, with any of the usual delimiters).
#pragma once

#include "formats/table.h"

namespace termwise {

// `name` is the file's; its extension helps to choose the delimiter.
std::vector<Row> parse_delimited(std::string_view text, const std::string& name);
std::vector<Row> parse_delimited(std::string_view text, const std::string& name, char delimiter);

}  // namespace termwise
