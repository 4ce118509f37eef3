#include "hiero/model_words.h"

namespace termwise::hiero {
namespace {
constexpr std::string_view kOpen = "⟦";
constexpr std::string_view kClose = "⟧";
}  // namespace

std::string class_word(std::string_view text, TokenKind kind) {
  std::string name(kind == TokenKind::kNumber ? "" : name_of(kind));
  for (size_t at = 0; kind == TokenKind::kNumber && at < text.size();) {
    const char32_t c = next_char(text, at);
    const char shape = is_digit(c) ? '0' : c < 0x80 ? static_cast<char>(c) : '_';
    if (!name.ends_with(shape)) name += shape;
  }
  // One takes the singular.
  return std::string(kOpen).append(text == "1" ? "1" : name).append(kClose);
}

bool is_class_word(std::string_view text) { return text.starts_with(kOpen) && text.ends_with(kClose); }

Piece classed(Piece piece, TokenKind kind) {
  if (is_protected(kind)) piece.text = class_word(piece.text, kind);
  return piece;
}

std::string source_word(Piece piece, TokenKind kind, const Language& language) {
  return to_lower(kind == TokenKind::kWord ? piece.text : classed(std::move(piece), kind).spelled(),
                  language.code());
}

}  // namespace termwise::hiero
