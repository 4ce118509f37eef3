// Writing translated inline content as Markdown that parses to the same structure.
#pragma once

#include "documents/passages.h"

namespace termwise::documents {

// `raw` is the source as the file has it.
std::string write_markdown(std::vector<Inline> items, std::string_view raw);

}  // namespace termwise::documents
