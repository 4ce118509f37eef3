// Writing a glossary as a table that Termwise and spreadsheets read.
#pragma once

#include "base/files.h"
#include "termwise/glossary.h"

namespace termwise {

// CSV if the name ends in .csv, and otherwise TSV.
void write_glossary(const Path& path, std::span<const Term> terms, const std::string& from,
                    const std::string& to);

}  // namespace termwise
