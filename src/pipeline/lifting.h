// Taking tags out of a line, so that terms are found and sentences translated across them.
#pragma once

#include "text/tags.h"

namespace termwise {

struct LiftedTag {
  std::string text;
  TagKind kind;
  size_t at;  // in the line without them
  // A space was put before it, to keep a mark such as a footnote's out of the word that it touched.
  bool is_padded = false;
};

// Lifts a document's codes, and typed tags that enclose words as a pair. The pairs are well nested. Any other
// tag stays, as a word that translates to itself.
std::vector<LiftedTag> lift_tags(std::string& text);

}  // namespace termwise
