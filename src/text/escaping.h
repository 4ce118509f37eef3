// Making text safe to write into XML or HTML.
#pragma once

#include <string>
#include <string_view>

namespace termwise {

// As the content of an element.
std::string escaped_for_xml(std::string_view text);
// As a value between quotes of either kind.
std::string escaped_for_attribute(std::string_view text);

}  // namespace termwise
