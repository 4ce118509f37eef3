// Between a file's bytes and UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace termwise {

// The Unicode encoding that a byte-order mark names; empty if there is none.
std::string marked_encoding(std::string_view bytes);

bool is_encoding(const std::string& name);

struct Recoded {
  std::string bytes;
  bool complete = false;  // if not, it stops before the first byte that cannot be converted
};
Recoded recode(std::string_view bytes, const std::string& from, const std::string& to);

}  // namespace termwise
