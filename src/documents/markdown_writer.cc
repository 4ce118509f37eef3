#include "documents/markdown_writer.h"

#include "base/strings.h"
#include "documents/markdown_inlines.h"

namespace termwise::documents {
namespace {

using Kind = Inline::Kind;

// From the plainest to the surest.
enum class Style : uint8_t { kAsItWas, kStars, kHtml };

bool is_mark(const Inline& item) { return item.key == kEmphasisKey; }

std::string escaped_for_markdown(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const char32_t next = first_char(text.substr(i + 1));
    const bool in_word = is_word_char(last_char(text.substr(0, i))) && is_word_char(next);
    const bool is_alone = i > 0 && text[i - 1] == ' ' && next == U' ';
    if (contains(std::string_view("\\`[]|"), c) || (contains(std::string_view("*<~"), c) && !is_alone) ||
        (c == '_' && !in_word && !is_alone) ||
        (c == '&' && next != U' ' && text.find(';', i) < text.find(' ', i)))
      result += '\\';
    result += c == '\n' || c == '\r' ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return result;
}

// What would start code, a list, a heading or a quotation.
void escape_line_start(std::string& text) {
  if (text.starts_with('\t') || text.starts_with(' '))
    text.replace(0, 1, fmt::format("&#{};", static_cast<int>(text[0])));
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const bool numbers = digits > 0 && digits < text.size() && contains(std::string_view(".)"), text[digits]) &&
                       (digits + 1 == text.size() || text[digits + 1] == ' ');
  if (numbers || (!text.empty() && contains(std::string_view("#>-+=:"), text[0])))
    text.insert(digits, 1, '\\');
}

// A mark between punctuation and a letter is text. To the parser, an entity is punctuation.
void hide_letter(std::string& text, bool at_end) {
  size_t begin = at_end ? text.size() : 0;
  const char32_t c = text.empty() ? 0 : at_end ? previous_char(text, begin) : first_char(text);
  if (is_word_char(c))
    text.replace(begin, first_chars(std::string_view(text).substr(begin), 1).size(),
                 fmt::format("&#{};", static_cast<uint32_t>(c)));
}

std::string write(std::span<const Inline> items, std::string_view raw, Style style) {
  std::vector<std::string> parts;
  for (const Inline& item : items) {
    std::string part =
        item.markup ? item.markup() : escaped_beside_spans(item.text, raw, escaped_for_markdown);
    const std::string before = parts.empty() ? "\n" : parts.back();
    if (!item.markup && (contains(before, '\n') || before.empty())) escape_line_start(part);
    if (!item.markup && before.ends_with(']') && (part.starts_with('(') || part.starts_with(':')))
      part.insert(0, 1, '\\');
    if (part.starts_with('[') && before.ends_with('!')) parts.back().insert(before.size() - 1, 1, '\\');
    if (is_mark(item) && style == Style::kStars) std::ranges::replace(part, '_', '*');
    if (is_mark(item) && style == Style::kHtml)
      part = fmt::format("<{}{}>", item.kind == Kind::kClose ? "/" : "",
                         part[0] == '~'     ? "del"
                         : part.size() == 1 ? "em"
                                            : "strong");
    parts.push_back(std::move(part));
  }
  for (size_t i = 1; style == Style::kStars && i + 1 < items.size(); ++i) {
    const bool opens = items[i].kind == Kind::kOpen;
    const size_t outside = opens ? i - 1 : i + 1;
    if (is_mark(items[i]) && !items[outside].markup &&
        !is_word_char(opens ? first_char(parts[i + 1]) : last_char(parts[i - 1])))
      hide_letter(parts[outside], opens);
  }
  std::string text;
  for (const std::string& part : parts) text += part;
  // A heading would lose these.
  if (const size_t end = text.find_last_not_of('#') + 1; end > 0 && end < text.size() && text[end - 1] == ' ')
    text.insert(end, 1, '\\');
  return text;
}

size_t count_emphases(std::string text) {
  // The marks of the blocks around it mean nothing here.
  for (size_t at = 0; (at = text.find('\n', at)) != std::string::npos; ++at)
    text.erase(at + 1, text.find_first_not_of(" \t>", at + 1) - at - 1);
  size_t count = 0;
  MarkdownTree("x " + text).walk([&](cmark_node* node, size_t /*depth*/) {
    count += is_emphasis(node) ? 1 : 0;
  });
  return count;
}

}  // namespace

std::string write_markdown(std::vector<Inline> items, std::string_view raw) {
  std::vector<Inline> kept;
  size_t emphases = 0;
  for (Inline& item : items) {
    // Markdown cannot emphasise nothing.
    if (is_mark(item) && item.kind == Kind::kClose && !kept.empty() && is_mark(kept.back()) &&
        kept.back().kind == Kind::kOpen) {
      kept.pop_back();
    } else if (!item.markup && !kept.empty() && !kept.back().markup) {
      kept.back().text += item.text;
    } else {
      emphases += is_mark(item) && item.kind == Kind::kClose ? 1 : 0;
      kept.push_back(std::move(item));
    }
  }
  for (const Style style : {Style::kAsItWas, Style::kStars}) {
    if (std::string text = write(kept, raw, style); emphases == 0 || count_emphases(text) >= emphases)
      return text;
  }
  return write(kept, raw, Style::kHtml);
}

}  // namespace termwise::documents
