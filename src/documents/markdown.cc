// Markdown: paragraphs, headings, table cells and blocks of HTML.
#include <utility>

#include "base/strings.h"
#include "documents/html_tokens.h"
#include "documents/markdown_inlines.h"
#include "documents/markdown_writer.h"
#include "documents/readers.h"
#include "formats/xml.h"

namespace termwise::documents {
namespace {

// The marks of the blocks around a text take no more of its line.
constexpr size_t kLongestLead = 4 * kDeepestNesting;

// With spaces in place of the settings at the top of a page.
std::string without_front_matter(std::string text) {
  const auto line_at = [&](size_t at) { return Span{at, std::min(text.find('\n', at), text.size())}; };
  const std::string fence(trim(line_at(0).in(text)));
  if (fence != "---" && fence != "+++") return text;
  for (Span line = line_at(0); line.end < text.size();) {
    line = line_at(line.end + 1);
    if (!line.in(text).starts_with(fence) || trim(line.in(text)) != fence) continue;
    if (text.find_first_of(":=") < line.begin)
      std::replace_if(
          text.begin(), text.begin() + line.end, [](char c) { return c != '\n' && c != '\r'; }, ' ');
    break;
  }
  return text;
}

class Reader {
 public:
  Reader(Patch& patch, Passages& passages) : patch_(patch), passages_(passages), text_(patch.text()) {
    for (size_t at = 0; at < text_.size(); ++at) {
      if (text_[at] == '\n' || (text_[at] == '\r' && text_.substr(at, 2) != "\r\n"))
        line_starts_.push_back(at + 1);
    }
  }

  void read() {
    const MarkdownTree tree(without_front_matter(std::string(text_)));
    std::vector<cmark_node*> blocks;
    tree.walk([&](cmark_node* node, size_t depth) {
      if (depth > kDeepestNesting)
        patch_.file().fail_at(lines_of(node).begin, "markup is nested deeper than the limit of {}",
                              kDeepestNesting);
      if (is_one_of(type_of(node), "paragraph heading table_cell html_block")) blocks.push_back(node);
    });
    for (cmark_node* block : blocks) type_of(block) == "html_block" ? add_html_block(block) : add_text(block);
  }

 private:
  size_t start_of(int line) const {
    return std::cmp_greater(line, line_starts_.size()) ? text_.size() : line_starts_[std::max(line, 1) - 1];
  }
  Span lines_of(cmark_node* node) const {
    return {start_of(cmark_node_get_start_line(node)),
            start_of(std::max(cmark_node_get_start_line(node), cmark_node_get_end_line(node)) + 1)};
  }

  // An element that is not to be translated may stay open, and hold the Markdown that follows.
  void note_kept_elements(Span span) {
    for (const HtmlToken& token : tokenize_html(patch_.file(), span)) {
      const bool opens = token.kind == HtmlToken::Kind::kStart;
      if (kept_depth_ > 0 && token.text == kept_name_) {
        kept_depth_ += (opens ? 1 : 0) - (token.kind == HtmlToken::Kind::kEnd ? 1 : 0);
      } else if (kept_depth_ == 0 && opens && is_one_of(token.text, "div section details blockquote aside") &&
                 !token.translates().value_or(true)) {
        kept_name_ = token.text;
        kept_depth_ = 1;
      }
    }
  }

  // Inside a quotation or a list, the marks at the start of its lines would read as its text.
  void add_html_block(cmark_node* block) {
    const std::string_view literal = trim(literal_of(block));
    const size_t begin = text_.find(literal.substr(0, literal.find('\n')), lines_of(block).begin);
    if (begin == std::string_view::npos) return;
    const size_t lines = std::ranges::count(literal, '\n');
    const Span span{
        begin, std::max(begin, start_of(cmark_node_get_start_line(block) + static_cast<int>(lines) + 1))};
    const bool is_kept = kept_depth_ > 0;
    note_kept_elements(span);
    if (is_kept) return;
    if (split_words(patch_.text(span)) == split_words(literal)) return add_html(patch_, span, passages_);
    passages_.leave("a block of HTML inside a quotation was left", patch_.file().line_of(begin));
  }

  // Where to look for a block's text. A table takes over the lines of a paragraph that runs into it.
  Span search_span(cmark_node* block) const {
    cmark_node* next = cmark_node_next(block);
    if (type_of(block) == "table_cell") {
      cmark_node* row = cmark_node_parent(block);
      const Span lines = lines_of(type_of(row) == "table_header" ? cmark_node_parent(row) : row);
      return {cmark_node_previous(block) == nullptr && type_of(row) != "table_header"
                  ? lines.begin
                  : std::max(lines.begin, done_),
              lines.end};
    }
    return lines_of(cmark_node_get_start_line(block) == 0 && next != nullptr ? next : block);
  }

  bool ends_text(size_t at) const {
    const size_t next = text_.find_first_not_of(" \t#", at);
    return next == std::string_view::npos || contains(std::string_view("\r\n|"), text_[next]);
  }

  void add_text(cmark_node* block) {
    if (cmark_node_first_child(block) == nullptr || kept_depth_ > 0) return;
    const Span span = search_span(block);
    for (size_t at = span.begin, lead = 0; at < span.end; ++at) {
      lead = at > 0 && text_[at - 1] == '\n' ? 0 : lead + 1;
      if (lead > kLongestLead && type_of(block) != "table_cell") continue;
      std::vector<MarkdownText> texts = follow_inlines(block, {at, span.end}, patch_);
      if (texts.empty() || !ends_text(texts.back().span.end)) continue;
      done_ = texts.back().span.end;
      if (patch_.text(texts.back().span).starts_with("$$")) return;
      for (MarkdownText& text : texts) add(text);
      return;
    }
    passages_.leave("a paragraph was left, since its markup could not be followed",
                    patch_.file().line_of(span.begin));
  }

  void add(MarkdownText& own) {
    // A heading may end in its anchor.
    const std::string_view raw = patch_.text(own.span);
    if (const size_t anchor = raw.rfind(" {#"); anchor != std::string_view::npos &&
                                                own.text.items.back().text.ends_with(raw.substr(anchor)) &&
                                                raw.ends_with('}')) {
      own.text.items.back().text.resize(own.text.items.back().text.size() - (raw.size() - anchor));
      own.span.end = own.span.begin + anchor;
    }
    if (!own.text.has_words()) return;
    patch_.change(own.span,
                  [&passage = passages_.add_prose(own.text, {patch_.file().line_of(own.span.begin)}), raw] {
                    return write_markdown(passage.items(), raw);
                  });
  }

  Patch& patch_;
  Passages& passages_;
  std::string_view text_;
  std::vector<size_t> line_starts_{0};
  size_t done_ = 0;
  std::string kept_name_;
  size_t kept_depth_ = 0;
};

}  // namespace

Render read_markdown(std::string bytes, Passages& passages) {
  return patched_by<Reader>(TextFile(std::move(bytes), passages.name), passages);
}

}  // namespace termwise::documents
