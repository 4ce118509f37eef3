// Following a block's inline nodes through its source text. cmark's own columns are not exact.
#pragma once

#include "documents/markdown_tree.h"
#include "documents/patch.h"
#include "formats/inline_text.h"

namespace termwise::documents {

// The key of a pair that is written with *, _ or ~.
constexpr std::string_view kEmphasisKey = "emphasis";

struct MarkdownText {
  Span span;
  InlineText text;
};

// The block's text last, after that of the pictures in it. Empty unless the nodes start at `span`'s start.
std::vector<MarkdownText> follow_inlines(cmark_node* block, Span span, const Patch& patch);

}  // namespace termwise::documents
