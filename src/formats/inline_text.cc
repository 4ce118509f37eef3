#include "formats/inline_text.h"

#include <algorithm>
#include <utility>

#include "text/unicode.h"

namespace termwise {

void InlineText::add_text(std::string_view text) {
  if (items.empty() || items.back().kind != Inline::Kind::kText) items.emplace_back();
  items.back().text += text;
}

std::string InlineText::plain() const {
  std::string text;
  bool is_apart = false;
  for (const Inline& item : items) {
    const bool shows =
        item.kind == Inline::Kind::kText || (item.kind == Inline::Kind::kAtom && !item.text.empty());
    if (!shows || item.text.empty()) {
      is_apart = is_apart || item.kind >= Inline::Kind::kAtom;
      continue;
    }
    // What a code stood between stays apart, by one space.
    const char32_t before = last_char(text);
    const char32_t after = first_char(item.text);
    if (is_apart && before == U' ' && after == U' ') text.pop_back();
    if (std::exchange(is_apart, false) && (is_word_char(before) || before == U'.') && has_case(after))
      text += ' ';
    text += item.text;
  }
  return text;
}

bool InlineText::has_words() const {
  return std::ranges::any_of(items, [](const Inline& item) {
    return item.kind == Inline::Kind::kText && any_char(item.text, is_word_char);
  });
}

}  // namespace termwise
