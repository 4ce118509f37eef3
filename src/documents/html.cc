// HTML pages and fragments: the text between blocks, and the attributes that people read.
#include "base/strings.h"
#include "documents/html_tokens.h"
#include "documents/readers.h"
#include "formats/start_tag.h"
#include "text/escaping.h"

namespace termwise::documents {
namespace {

using Kind = Inline::Kind;
using TokenKind = HtmlToken::Kind;

constexpr size_t kPageStart = 1024;

std::string in_ascii(std::string_view html) {
  std::string result;
  for (size_t at = 0; at < html.size();) {
    const char32_t c = next_char(html, at);
    result +=
        c < 0x80 ? std::string(1, static_cast<char>(c)) : fmt::format("&#{};", static_cast<uint32_t>(c));
  }
  return result;
}

bool is_read_by_people(const HtmlToken& tag, std::string_view attribute) {
  if (attribute == "value")
    return tag.text == "input" && is_one_of(fold(tag.attribute("type")), "button submit reset");
  if (attribute == "content") {
    return is_one_of(fold(tag.attribute(tag.attribute("name").empty() ? "property" : "name")),
                     "description keywords og:title og:description twitter:title twitter:description");
  }
  return is_one_of(attribute, "alt placeholder aria-label aria-description abbr") ||
         (attribute == "title" && !is_one_of(tag.text, "link style")) ||
         (attribute == "label" && is_one_of(tag.text, "option optgroup track"));
}

class Reader {
 public:
  Reader(Patch& patch, Span span, Passages& passages)
      : patch_(patch), passages_(passages), tokens_(tokenize_html(patch.file(), span)) {}

  void read() { read({0, tokens_.size()}, true); }

 private:
  // The text that is being gathered.
  struct Run {
    InlineText text;
    Span span;
    bool has_words = false;
  };

  void add(Run& run, Kind kind, Span span, const std::string& text) const {
    if (run.text.items.empty()) run.span.begin = span.begin;
    run.span.end = span.end;
    if (kind != Kind::kText) return run.text.items.push_back({kind, "", text, patch_.copier(span)});
    run.text.add_text(text);
    run.has_words = run.has_words || any_char(text, is_word_char);
  }

  void add_passage(Span span, const InlineText& text, std::string (*escape)(std::string_view),
                   std::string_view quote) {
    const std::string_view raw = patch_.text(span);
    const Passage& passage =
        passages_.add_prose(text, {patch_.file().line_of(trim(raw).data() - patch_.text().data())});
    // XHTML has no name for a no-break space.
    const bool names_spaces = raw.contains("&nbsp;");
    patch_.change(span, [=, &passage] {
      const std::string written = passage.write([&](std::string_view part) {
        return replaced(escaped_beside_spans(part, raw, escape), "\u00A0",
                        names_spaces ? "&nbsp;" : "\u00A0");
      });
      return std::string(quote).append(written).append(quote);
    });
  }

  void finish(Run& run) {
    passages_.set_line_ends(run.text, false);
    if (run.has_words) add_passage(run.span, run.text, escaped_for_xml, "");
    run = {};
  }

  // A part that is marked as being in another language is a quotation. A page's own mark is often a
  // template's.
  bool is_foreign(const HtmlToken& tag) const {
    const std::optional<Language> language = Language::parse(tag.attribute("lang"));
    return language && language->code() != passages_.languages.source.code() &&
           !is_one_of(tag.text, "html body");
  }

  void add_attributes(const HtmlToken& tag) {
    for (const auto& [name, value] : tag.attributes) {
      const bool is_language = is_one_of(name, "lang xml:lang");
      if (!is_language && (!is_read_by_people(tag, name) || !any_char(value, is_letter))) continue;
      const auto place = find_attribute(patch_.text().substr(0, tag.span.end), tag.span.begin, name);
      if (!place) continue;
      const std::string_view quote = place->value == place->quoted ? "\"" : "";
      if (is_language) patch_.change(place->value, passages_.languages.target.standard_tag());
      if (!is_language) add_passage(place->value, InlineText::of(value), escaped_for_attribute, quote);
    }
  }

  // Links that stand side by side with no words between them are a menu, not a sentence.
  bool is_followed_by_link(size_t last) const {
    const bool has_gap = last + 1 < tokens_.size() && tokens_[last + 1].kind == TokenKind::kText &&
                         !any_char(tokens_[last + 1].text, is_word_char);
    return is_link(last + (has_gap ? 2 : 1));
  }
  bool is_link(size_t i) const {
    return i < tokens_.size() && tokens_[i].kind == TokenKind::kStart &&
           is_one_of(tokens_[i].text, "a button label");
  }

  static bool is_among(std::string_view name, const std::vector<std::string>& names) {
    return std::ranges::any_of(names, [&](const std::string& other) { return fold(other) == name; });
  }
  bool ends_sentence(std::string_view name) const {
    return is_among(name, passages_.options.splitting_tags) ||
           (is_block_element(name) && !is_among(name, passages_.options.non_splitting_tags));
  }

  void read(Span range, bool translates) {
    Run run;
    size_t menu_item_end = SIZE_MAX;
    for (size_t i = range.begin; i < range.end; ++i) {
      const HtmlToken& token = tokens_[i];
      const bool is_start = token.kind == TokenKind::kStart;
      const bool is_block = token.kind != TokenKind::kText && ends_sentence(token.text);
      const bool inside = !is_start ? translates
                                    : !is_among(token.text, passages_.options.ignored_tags) &&
                                          token.translates().value_or(translates && !is_foreign(token));
      if (is_start &&
          (inside || (translates && token.text == "textarea" && token.attribute("translate") != "no")))
        add_attributes(token);
      if (is_block) finish(run);
      if (inside != translates) {
        read({i + 1, token.last + 1}, inside);
        const Span whole{token.span.begin, tokens_[token.last].span.end};
        const Kind kind = is_one_of(token.text, "script style") ? Kind::kPoint
                          : token.text == "svg"                 ? Kind::kUnknown
                                                                : Kind::kAtom;
        if (translates && !is_block) add(run, kind, whole, "");
        i = token.last;
      } else if (translates && !is_block) {
        const bool follows_item = menu_item_end < i && i - menu_item_end <= 2;
        if (is_link(i) && !run.has_words && (follows_item || is_followed_by_link(token.last))) {
          finish(run);
          menu_item_end = token.last;
        }
        add(run, kind_of(i), token.span, token.text);
      }
      if (i == menu_item_end) finish(run);
    }
    finish(run);
  }

  Kind kind_of(size_t i) const {
    const HtmlToken& token = tokens_[i];
    if (token.kind == TokenKind::kText) return Kind::kText;
    if (token.kind == TokenKind::kComment || token.text == "wbr") return Kind::kPoint;
    if (token.text == "br") return Kind::kBreak;
    return token.kind == TokenKind::kEnd ? Kind::kClose : token.last == i ? Kind::kUnknown : Kind::kOpen;
  }

  Patch& patch_;
  Passages& passages_;
  std::vector<HtmlToken> tokens_;
};

}  // namespace

void add_html(Patch& patch, Span span, Passages& passages) { Reader(patch, span, passages).read(); }

Render read_html(std::string bytes, Passages& passages) {
  const bool was_ascii = is_ascii(bytes);
  const auto patch =
      std::make_shared<Patch>(TextFile::declaring(std::move(bytes), passages.name, find_html_encoding));
  add_html(*patch, {0, patch->text().size()}, passages);
  // Only a server could tell a browser that such a page has become UTF-8.
  const std::string start = fold(trim(patch->text()).substr(0, kPageStart));
  const bool stays_ascii = was_ascii && find_html_encoding(patch->text()).size() == 0 &&
                           (start.starts_with("<!doctype") || start.contains("<html"));
  return [patch, stays_ascii] { return stays_ascii ? in_ascii(patch->write()) : patch->write(); };
}

}  // namespace termwise::documents
