// Text in a drawing.
#pragma once

#include <string>
#include <string_view>

namespace termwise {

// As the content of an XML element.
std::string escaped_for_xml(std::string_view text);
// Roughly, in pixels.
int drawn_width(std::string_view text, int font_size);

}  // namespace termwise
