#include "documents/markdown_tree.h"

#include <cmark-gfm-extension_api.h>

#include <mutex>

#include "base/strings.h"

// Its own header includes a file that is not installed.
extern "C" void cmark_gfm_core_extensions_ensure_registered();

namespace termwise::documents {

MarkdownTree::MarkdownTree(std::string_view text) : root_(nullptr, cmark_node_free) {
  // The library keeps its extensions' special characters in a global table while it parses.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  cmark_gfm_core_extensions_ensure_registered();
  cmark_parser* parser = cmark_parser_new(CMARK_OPT_FOOTNOTES);
  for (const char* name : {"table", "strikethrough", "tasklist"})
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension(name));
  cmark_parser_feed(parser, text.begin(), text.size());
  root_.reset(cmark_parser_finish(parser));
  cmark_parser_free(parser);
}

void MarkdownTree::walk(const std::function<void(cmark_node*, size_t)>& visit) const {
  size_t depth = 0;
  for (cmark_node* node = root_.get(); node != nullptr;) {
    visit(node, depth);
    if (cmark_node_first_child(node) != nullptr) {
      node = cmark_node_first_child(node);
      ++depth;
      continue;
    }
    for (; depth > 0 && cmark_node_next(node) == nullptr; --depth) node = cmark_node_parent(node);
    node = cmark_node_next(node);
  }
}

std::string_view literal_of(cmark_node* node) {
  const char* literal = cmark_node_get_literal(node);
  return literal == nullptr ? "" : literal;
}

bool is_emphasis(cmark_node* node) { return is_one_of(type_of(node), "emph strong strikethrough"); }

}  // namespace termwise::documents
