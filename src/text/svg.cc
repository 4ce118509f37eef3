#include "text/svg.h"

#include "text/unicode.h"

namespace termwise {

int drawn_width(std::string_view text, int font_size) {
  int width = 0;
  for (size_t at = 0; at < text.size();)
    width += next_char(text, at) < 0x1100 ? font_size * 2 / 3 : font_size;
  return width;
}

}  // namespace termwise
