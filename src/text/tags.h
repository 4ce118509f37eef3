// Tags in a line of text: those that were typed there, and the codes that stand for a document's markup.
#pragma once

#include <cstdint>
#include <optional>

#include "text/unicode.h"

namespace termwise {

// Tags that are nested deeper do not count as pairs.
constexpr size_t kDeepestPairs = 250;

// Starts the name of every code. Unicode keeps this character for a program's own use, so no text or term is
// taken for a code.
constexpr std::string_view kCodeMark = "\uFDD0";

enum class TagKind : uint8_t {
  kOpen,
  kClose,
  kPoint,  // marks a place between words
  kAtom,   // stands for a word, as a variable or a picture does
};

struct Code {
  TagKind kind;
  size_t number;  // a pair shares one

  // To the tokenizer, a placeholder if it is an atom, and otherwise a tag.
  std::string spelled() const;
  // The code that `text` starts with.
  static std::optional<Code> parse(std::string_view text);
};

std::vector<std::pair<Span, Code>> find_codes(std::string_view text);

// "b" for <b>, </B> and <b class="x">.
std::string name_of_tag(std::string_view tag);

// Whether an HTML element of this name starts a new stretch of text. Unknown elements do not.
bool is_block_element(std::string_view name);

}  // namespace termwise
