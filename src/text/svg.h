// Text in a drawing.
#pragma once

#include <string_view>

namespace termwise {

// Roughly, in pixels.
int drawn_width(std::string_view text, int font_size);

}  // namespace termwise
