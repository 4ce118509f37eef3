#include "text/escaping.h"

#include "base/strings.h"
#include "text/unicode.h"

namespace termwise {

std::string escaped_for_xml(std::string_view text) {
  std::string result;
  for (size_t at = 0; at < text.size();) {
    const char32_t c = next_char(text, at);
    if (c == U'<' || c == U'>' || c == U'&' || c == U'\r') {
      result += c == U'<' ? "&lt;" : c == U'>' ? "&gt;" : c == U'&' ? "&amp;" : "&#13;";
    } else {
      // XML has no way to write most control characters.
      const bool is_barred = (c < U' ' && c != U'\t' && c != U'\n') || c == 0xFFFE || c == 0xFFFF;
      append_char(result, is_barred ? U'\uFFFD' : c);
    }
  }
  return result;
}

std::string escaped_for_attribute(std::string_view text) {
  return replaced(replaced(escaped_for_xml(text), "\"", "&quot;"), "'", "&#39;");
}

}  // namespace termwise
