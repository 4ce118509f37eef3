// How the statistical models spell tokens. A protected token is known to them only by its class, so that "%s"
// and "{name}" share their statistics and rules.
#pragma once

#include "text/tokenizer.h"

namespace termwise::hiero {

// In training text, a protected token of the target that the source lacks. No rule holds it.
constexpr std::string_view kStrayWord = "⟦?⟧";

// "⟦tag⟧"; for a number its shape, such as "⟦0.0⟧".
std::string class_word(std::string_view text, TokenKind kind);
bool is_class_word(std::string_view text);

// The piece with the text that models see: a class, or else the text itself, in its own case.
Piece classed(Piece piece, TokenKind kind);

// Lower-cased. A word has one spelling, whatever it touches.
std::string source_word(Piece piece, TokenKind kind, const Language& language);

}  // namespace termwise::hiero
