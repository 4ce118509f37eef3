// Markdown as cmark-gfm parses it: CommonMark, with GitHub's tables, task lists, footnotes and strikethrough.
#pragma once

#include <cmark-gfm.h>

#include <functional>
#include <memory>
#include <string_view>

namespace termwise::documents {

class MarkdownTree {
 public:
  explicit MarkdownTree(std::string_view text);

  // Calls visit(node, depth) for each node, before those that it holds.
  void walk(const std::function<void(cmark_node*, size_t)>& visit) const;

 private:
  std::unique_ptr<cmark_node, void (*)(cmark_node*)> root_;
};

// "paragraph", "emph", "table_cell" and so on.
inline std::string_view type_of(cmark_node* node) { return cmark_node_get_type_string(node); }
std::string_view literal_of(cmark_node* node);
bool is_emphasis(cmark_node* node);

}  // namespace termwise::documents
