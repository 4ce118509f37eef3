// Sorting inline markup by how it moves in a translation.
#pragma once

#include "formats/inline_text.h"

namespace termwise {

// Items that move together.
struct InlineGroup {
  enum class Role : uint8_t {
    kWords,
    kSpace,
    kOpen,  // pairs are well nested, and hold words or atoms
    kClose,
    kPoint,
    kAtom,
    kHardBreak,  // ends a sentence
    kSoftBreak,  // stands for a space
  };

  Role role;
  std::vector<Inline> items;
};

std::vector<InlineGroup> group_inlines(const InlineText& text);

// Ends a sentence in a line of text. It is a break wherever a file has it.
constexpr std::string_view kLineSeparator = "\u2028";

}  // namespace termwise
