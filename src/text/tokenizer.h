// Cutting text into tokens, and the reversible spelling of tokens that models are trained on.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "text/language.h"
#include "text/protected_spans.h"

namespace termwise {

// Cuts at Unicode's word boundaries, at apostrophes and where the language's morphology says, and keeps each
// protected span whole. The tokens cover everything but the white space.
std::vector<Token> tokenize(std::string_view text, const Language& language);

// A token with the spacing around it. Where two tokens touch, one of them says so: punctuation by choice, so
// that words have one spelling. Scripts without spaces need no such mark, and mark a space instead.
struct Piece {
  std::string text;
  bool joins_left = false;
  bool joins_right = false;
  bool after_space = false;

  // As one string: "￭," joins its left neighbour and "(￭" its right one; "▁" stands for a space.
  std::string spelled() const;
  static Piece parse(std::string_view spelled);
};

std::vector<Piece> to_pieces(std::string_view text, std::span<const Token> tokens);

// Whether a space stands between two pieces. Joining pieces by this rule gives back the text, with single
// spaces.
bool space_between(const Piece& left, const Piece& right);

}  // namespace termwise
