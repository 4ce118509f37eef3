// Finding the parts of a text that translate to themselves.
#pragma once

#include <cstdint>
#include <vector>

#include "text/unicode.h"

namespace termwise {

enum class TokenKind : uint8_t {
  kWord,
  kParticle,
  kPunctuation,
  // The rest are protected.
  kNumber,
  kPlaceholder,
  kTag,
  kEscape,
  kAddress,  // a URL or an e-mail address
  kIdentifier,
  kEmoji,
};

constexpr bool is_protected(TokenKind kind) { return kind >= TokenKind::kNumber; }
std::string_view name_of(TokenKind kind);

struct Token : Span {
  TokenKind kind = TokenKind::kWord;
  bool conjugated = false;  // only a Morphology can tell
};

// In order, without overlaps. Emoji are left to the tokenizer, which knows where they end.
std::vector<Token> find_protected_spans(std::string_view text);

// Whether spans like this one lose their meaning when they change places, as "%s" and "%d" or tags do.
bool keeps_order(std::string_view text, TokenKind kind);

}  // namespace termwise
