#include "documents/markdown_inlines.h"

#include <utility>

#include "base/strings.h"
#include "documents/html_tokens.h"
#include "text/tags.h"

namespace termwise::documents {
namespace {

using Kind = Inline::Kind;

constexpr size_t kLongestEntity = 34;

// Such a line belongs to an alert, an admonition, a template or a formula, in some dialect.
bool is_directive(std::string_view line) {
  return line.starts_with("[!")
             ? line.size() > 2 && line[2] != '['
             : std::ranges::any_of(std::array{":::", "!!! ", "??? ", "{%", "{{<", "{{%"},
                                   [&](const char* start) { return line.starts_with(start); });
}

class Follower {
 public:
  Follower(Span span, const Patch& patch)
      : patch_(patch), text_(patch.text().substr(0, span.end)), at_(span.begin) {}

  bool follow(cmark_node* parent) {
    InlineText outer = std::exchange(own_, {});
    const std::optional<Kept> outer_kept = std::exchange(kept_, std::nullopt);
    const size_t begin = at_;
    if (!children(parent, type_of(parent) == "paragraph")) return false;
    found.push_back({{begin, at_}, std::exchange(own_, std::move(outer))});
    kept_ = outer_kept;
    return true;
  }

  std::vector<MarkdownText> found;

 private:
  // An element of inline HTML whose content is left alone.
  struct Kept {
    std::string name;
    size_t item;
    size_t begin;
  };

  std::string_view rest() const { return text_.substr(at_); }
  bool take(std::string_view expected) {
    const bool is_there = rest().starts_with(expected);
    at_ += is_there ? expected.size() : 0;
    return is_there;
  }
  size_t skip(std::string_view chars) {
    const size_t count = std::min(rest().find_first_not_of(chars), rest().size());
    at_ += count;
    return count;
  }
  bool add(Kind kind, size_t begin, std::string_view key = "") {
    own_.items.push_back({kind, "", std::string(key), patch_.copier({begin, at_})});
    return true;
  }
  void collapse(size_t item, size_t begin, Kind kind) {
    own_.items.resize(std::min(item, own_.items.size()));
    add(kind, begin);
  }

  bool children(cmark_node* parent, bool may_have_directives = false) {
    std::optional<std::pair<size_t, size_t>> directive;
    bool starts_line = true;
    for (cmark_node* node = cmark_node_first_child(parent); node != nullptr; node = cmark_node_next(node)) {
      if (may_have_directives && starts_line && is_directive(rest())) {
        if (!own_.items.empty())
          own_.items.back().kind = Kind::kPoint,
          own_.items.push_back({Kind::kBreak, "", "", patch_.copier({})});
        directive = {own_.items.size(), at_};
      }
      starts_line = is_one_of(type_of(node), "softbreak linebreak");
      if (!inline_node(node)) return false;
      if (!directive || (!starts_line && cmark_node_next(node) != nullptr)) continue;
      collapse(directive->first, directive->second, Kind::kBreak);
      own_.items.push_back({Kind::kBreak, "", "", patch_.copier({})});
      directive.reset();
    }
    return true;
  }

  bool inline_node(cmark_node* node) {
    const std::string_view type = type_of(node);
    const size_t begin = at_;
    if (type == "text") {
      if (!text(literal_of(node))) return false;
      own_.add_text(literal_of(node));
      return true;
    }
    if (type == "softbreak" || type == "linebreak")
      return line_end() && add(type == "softbreak" ? Kind::kWrap : Kind::kBreak, begin);
    if (type == "code") return code() && add(Kind::kAtom, begin);
    if (type == "html_inline") return html(literal_of(node));
    if (is_emphasis(node)) return emphasis(node);
    if (type == "image") return take("![") && picture(node, begin);
    if (type == "link" && take("[")) return link(node, begin);
    // An address in angle brackets, or a reference to a footnote.
    const size_t end = text_.find(type == "link" ? '>' : ']', at_);
    if (end == std::string_view::npos || !take(type == "link" ? "<" : "[^")) return false;
    at_ = end + 1;
    return add(type == "link" ? Kind::kAtom : Kind::kPoint, begin);
  }

  bool text(std::string_view literal) {
    while (!literal.empty() && !rest().empty()) {
      std::string read(1, rest()[0]);
      size_t size = 1;
      const size_t semicolon =
          read == "&" ? rest().substr(0, kLongestEntity).find_first_of("; \t\n&", 1) : std::string_view::npos;
      if (read == "\\" && rest().size() > 1 && std::ispunct(static_cast<unsigned char>(rest()[1])) != 0) {
        read = rest().substr(1, size++);
      } else if (semicolon != std::string_view::npos && rest()[semicolon] == ';' &&
                 std::ranges::all_of(rest().substr(1, semicolon - 1),
                                     [](char c) { return is_ascii_alnum(c) || c == '#'; })) {
        size = semicolon + 1;
        MarkdownTree(rest().substr(0, size)).walk([&](cmark_node* node, size_t /*depth*/) {
          read = literal_of(node);
        });
      }
      if (!literal.starts_with(read)) return false;
      literal.remove_prefix(read.size());
      at_ += size;
    }
    return literal.empty();
  }

  // With the marks of the blocks around it, on the next line.
  bool line_end() {
    skip(" \t");
    take("\\");
    if (const bool has_return = take("\r"); !take("\n") && !has_return) return false;
    skip(" \t>");
    return true;
  }

  bool code() {
    const size_t ticks = skip("`");
    while (ticks > 0 && !rest().empty()) {
      at_ = std::min(text_.find('`', at_), text_.size());
      if (skip("`") == ticks) return true;
    }
    return false;
  }

  bool html(std::string_view literal) {
    const size_t begin = at_;
    for (bool is_first = true; const std::string_view line : split(literal, "\n")) {
      if (!std::exchange(is_first, false) && !line_end()) return false;
      // What was skipped as a quotation's mark may have been the end of the tag.
      if (const std::string_view own = trim(line); !take(own) && (own != ">" || text_[at_ - 1] != '>'))
        return false;
    }
    const std::string name = name_of_tag(literal);
    const bool closes = literal.starts_with("</");
    if (kept_ && closes && kept_->name == name) {
      collapse(kept_->item, kept_->begin, Kind::kAtom);
      kept_.reset();
      return true;
    }
    const std::vector<HtmlToken> tokens = tokenize_html(patch_.file(), {begin, at_});
    if (!kept_ && !closes && !tokens.empty() && !tokens[0].translates().value_or(true))
      kept_ = {name, own_.items.size(), begin};
    if (name == "br" || is_block_element(name)) return add(Kind::kBreak, begin);
    return add(closes ? Kind::kClose : name == "img" ? Kind::kUnknown : Kind::kOpen, begin, name);
  }

  bool emphasis(cmark_node* node) {
    const std::string_view type = type_of(node);
    const size_t begin = at_;
    const std::string_view mark =
        rest().substr(0, type == "strong" || (type != "emph" && rest().starts_with("~~")) ? 2 : 1);
    if (mark.empty() || !contains(std::string_view("*_~"), mark[0]) || !take(mark)) return false;
    add(Kind::kOpen, begin, kEmphasisKey);
    return children(node) && take(mark) && add(Kind::kClose, at_ - mark.size(), kEmphasisKey);
  }

  // Up to and past the first `end` that is not escaped.
  bool pass(char end) {
    for (; !rest().empty() && rest()[0] != end; ++at_) at_ += rest()[0] == '\\' && rest().size() > 1 ? 1 : 0;
    return take({&end, 1});
  }

  bool destination() {
    if (!take("(")) return false;
    skip(" \t\r\n");
    if (take("<") && !pass('>')) return false;
    for (size_t depth = 0; !rest().empty() && !is_ascii_space(rest()[0]) && (depth > 0 || rest()[0] != ')');
         ++at_) {
      depth += (rest()[0] == '(' ? 1 : 0) - (rest()[0] == ')' ? 1 : 0);
      at_ += rest()[0] == '\\' && rest().size() > 1 ? 1 : 0;
    }
    skip(" \t\r\n>");
    for (const std::string_view quotes : {"\"\"", "''", "()"}) {
      if (take(quotes.substr(0, 1)) && !pass(quotes[1])) return false;
    }
    skip(" \t\r\n");
    return take(")");
  }

  // All from the bracket that ends a link's text. A reference by that text must name it, once it has changed.
  std::optional<std::string> link_end(size_t content) {
    const size_t begin = at_;
    if (!take("]")) return std::nullopt;
    if (destination()) return std::string(patch_.text({begin, at_}));
    at_ = begin + 1;
    if (!take("[]") && take("[") && pass(']')) return std::string(patch_.text({begin, at_}));
    at_ = begin + (text_.substr(begin).starts_with("][]") ? 3 : 1);
    return fmt::format("][{}]", patch_.text({content, begin}));
  }

  bool link(cmark_node* node, size_t begin) {
    add(Kind::kOpen, begin, "link");
    const std::optional<std::string> end = children(node) ? link_end(begin + 1) : std::nullopt;
    if (end) own_.items.push_back({Kind::kClose, "", "link", [end = *end] { return end; }});
    return end.has_value();
  }

  bool picture(cmark_node* node, size_t begin) {
    if (!follow(node)) return false;
    const Span description{begin, at_};
    const std::optional<std::string> end = link_end(begin + 2);
    if (!end) return false;
    // A description that is also the reference stays as it is.
    if (!patch_.text({description.end, at_}).starts_with(*end)) found.pop_back();
    return add(Kind::kUnknown, begin);
  }

  const Patch& patch_;
  std::string_view text_;
  size_t at_;
  InlineText own_;
  std::optional<Kept> kept_;
};

}  // namespace

std::vector<MarkdownText> follow_inlines(cmark_node* block, Span span, const Patch& patch) {
  Follower follower(span, patch);
  return follower.follow(block) ? std::move(follower.found) : std::vector<MarkdownText>();
}

}  // namespace termwise::documents
