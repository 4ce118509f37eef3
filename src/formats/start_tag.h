// Changing an attribute in the text of an XML or HTML start tag. Parsers tell an attribute's value, but not
// where it stands.
#pragma once

#include <optional>

#include "text/unicode.h"

namespace termwise {

struct AttributePlace {
  Span value;   // inside any quotes
  Span quoted;  // with them
};

// In the tag that starts at `begin`. The name is compared in any case, and with its prefix.
std::optional<AttributePlace> find_attribute(std::string_view text, size_t begin, std::string_view name);

// The tag with this attribute changed or added.
std::string with_attribute(std::string tag, std::string_view name, std::string_view value);

}  // namespace termwise
