// Turning a file's bytes into UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace termwise {

// Converts from the Unicode encoding that a byte-order mark names, and drops the mark. Bytes without a mark
// come back as they are.
std::string decode_by_mark(std::string_view bytes);

}  // namespace termwise
