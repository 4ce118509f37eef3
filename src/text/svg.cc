#include "text/svg.h"

#include <fmt/format.h>

#include "text/unicode.h"

namespace termwise {

// XML has no way to write most control characters.
std::string escaped_for_xml(std::string_view text) {
  std::string result;
  for (size_t at = 0; at < text.size();) {
    const char32_t c = next_char(text, at);
    if (c == U'<' || c == U'>' || c == U'&') {
      result += fmt::format("&#{};", static_cast<int>(c));
    } else {
      append_char(result, c < U' ' || c == 0xFFFE || c == 0xFFFF ? U'\uFFFD' : c);
    }
  }
  return result;
}

int drawn_width(std::string_view text, int font_size) {
  int width = 0;
  for (size_t at = 0; at < text.size();)
    width += next_char(text, at) < 0x1100 ? font_size * 2 / 3 : font_size;
  return width;
}

}  // namespace termwise
