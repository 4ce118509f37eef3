#include "documents/html_tokens.h"

#include <libxml/HTMLparser.h>

#include <utility>

#include "base/strings.h"
#include "formats/xml.h"
#include "text/encoding.h"
#include "text/tags.h"

namespace termwise::documents {
namespace {

using Kind = HtmlToken::Kind;

constexpr std::string_view kVoidElements =
    "area base br col embed hr img input link meta param source track wbr";
constexpr size_t kHeadBytes = 1 << 16;

// libxml2 tells where each token ends.
class Tokenizer {
 public:
  Tokenizer(std::string_view text, Span span)
      : text_(text.substr(0, span.end)), begin_(span.begin), passed_(span.begin) {}

  std::vector<HtmlToken> run() {
    htmlSAXHandler events{};
    events.startElement = [](void* self, const xmlChar* name, const xmlChar** attributes) {
      HtmlToken& token = static_cast<Tokenizer*>(self)->add_markup(Kind::kStart, view(name));
      for (; attributes != nullptr && attributes[0] != nullptr; attributes += 2)
        token.attributes.emplace_back(view(attributes[0]), view(attributes[1]));
    };
    events.endElement = [](void* self, const xmlChar* name) {
      static_cast<Tokenizer*>(self)->add_markup(Kind::kEnd, view(name));
    };
    events.comment = [](void* self, const xmlChar*) {
      static_cast<Tokenizer*>(self)->add_markup(Kind::kComment, "");
    };
    events.internalSubset = [](void* self, const xmlChar*, const xmlChar*, const xmlChar*) {
      static_cast<Tokenizer*>(self)->add_markup(Kind::kComment, "");
    };
    events.characters = events.cdataBlock = [](void* self, const xmlChar* text, int size) {
      auto& own = *static_cast<Tokenizer*>(self);
      own.pending_.append(reinterpret_cast<const char*>(text), size);
      own.text_end_ = own.position();
    };
    context_.reset(htmlNewSAXParserCtxt(&events, this));
    if (!context_) throw std::bad_alloc();
    htmlCtxtReadMemory(context_.get(), text_.begin() + begin_, static_cast<int>(text_.size() - begin_),
                       nullptr, "UTF-8",
                       HTML_PARSE_HTML5 | HTML_PARSE_IGNORE_ENC | HTML_PARSE_HUGE | HTML_PARSE_NOERROR);
    add_text(next_markup());
    return std::move(tokens_);
  }

 private:
  static std::string_view view(const xmlChar* text) {
    return text == nullptr ? "" : reinterpret_cast<const char*>(text);
  }

  size_t position() const {
    unsigned long offset = 0;
    xmlCtxtGetInputPosition(context_.get(), 0, nullptr, nullptr, nullptr, &offset);
    return std::min<size_t>(begin_ + offset, text_.size());
  }

  // Any other "<" is text, and so is all before the end of the last text.
  size_t next_markup() const {
    for (size_t at = std::max(passed_, text_end_); (at = text_.find('<', at)) < text_.size() - 1; ++at) {
      const char next = text_[at + 1];
      if ((is_ascii_letter(next) || contains(std::string_view("/!?"), next)) && text_.substr(at, 3) != "</>")
        return at;
    }
    return text_.size();
  }

  void add_text(size_t end) {
    if (!pending_.empty()) tokens_.push_back({Kind::kText, {passed_, end}, std::exchange(pending_, "")});
  }

  HtmlToken& add_markup(Kind kind, std::string_view name) {
    const size_t begin = next_markup();
    add_text(begin);
    // The parser stands before a start tag's "/>" or ">", and after other markup.
    passed_ =
        std::max(begin, kind == Kind::kStart ? std::min(text_.find('>', position()), text_.size() - 1) + 1
                                             : position());
    return tokens_.emplace_back(kind, Span{begin, passed_}, std::string(name));
  }

  std::string_view text_;
  size_t begin_;
  size_t passed_;
  size_t text_end_ = 0;
  std::string pending_;
  std::vector<HtmlToken> tokens_;
  std::unique_ptr<htmlParserCtxt, void (*)(htmlParserCtxt*)> context_{nullptr, htmlFreeParserCtxt};
};

// Whether a start tag ends an open element whose end tag may be left out.
bool implies_end(std::string_view start, std::string_view open) {
  if (open == "p" || open == "head") return open == "p" ? is_block_element(start) : start == "body";
  for (const auto& [ended, starts] : std::initializer_list<std::pair<std::string_view, std::string_view>>{
           {"li", "li"},
           {"dt dd", "dt dd"},
           {"td th caption", "td th tr tbody tfoot thead"},
           {"tr", "tr tbody tfoot"},
           {"thead tbody", "tbody tfoot"},
           {"option", "option optgroup"},
           {"optgroup", "optgroup"},
           {"rt rp", "rt rp"},
           {"a", "a"}}) {
    if (is_one_of(open, ended)) return is_one_of(start, starts);
  }
  return false;
}

void find_ends(const TextFile& file, std::vector<HtmlToken>& tokens) {
  std::vector<size_t> open;
  const auto close_from = [&](size_t depth, size_t last) {
    for (; open.size() > depth; open.pop_back()) tokens[open.back()].last = last;
  };
  for (size_t i = 0; i < tokens.size(); ++i) {
    HtmlToken& token = tokens[i];
    for (size_t depth = open.size();
         (token.kind == Kind::kStart || token.kind == Kind::kEnd) && depth-- > 0;) {
      const std::string& name = tokens[open[depth]].text;
      if (token.kind == Kind::kEnd && name == token.text) {
        close_from(depth + 1, i - 1);
        close_from(depth, i);
        break;
      }
      if (token.kind == Kind::kEnd) continue;
      if (implies_end(token.text, name)) {
        close_from(depth, i - 1);
      } else if (is_block_element(name)) {
        break;
      }
    }
    token.last = i;
    if (token.kind != Kind::kStart || is_one_of(token.text, kVoidElements) ||
        token.span.in(file.text()).ends_with("/>"))
      continue;
    if (open.size() == kDeepestNesting)
      file.fail_at(token.span.begin, "elements are nested deeper than the limit of {}", kDeepestNesting);
    open.push_back(i);
  }
  close_from(0, tokens.size() - 1);
}

}  // namespace

std::string_view HtmlToken::attribute(std::string_view name) const {
  const auto found = std::ranges::find(attributes, name, &std::pair<std::string, std::string>::first);
  return found == attributes.end() ? std::string_view() : found->second;
}

std::optional<bool> HtmlToken::translates() const {
  const std::string stated = fold(attribute("translate"));
  if (stated == "yes") return true;
  if (stated == "no" || contains(split_words(attribute("class")), "notranslate") ||
      is_one_of(text,
                "code pre kbd samp var tt script style textarea svg math xmp listing plaintext iframe "
                "noembed noframes"))
    return false;
  return std::nullopt;
}

std::vector<HtmlToken> tokenize_html(const TextFile& file, Span span) {
  std::vector<HtmlToken> tokens = Tokenizer(file.text(), span).run();
  find_ends(file, tokens);
  return tokens;
}

Span find_html_encoding(std::string_view text) {
  std::string head(text.substr(0, kHeadBytes));
  for (char& c : head) c = is_ascii_letter(c) ? static_cast<char>(c | 32) : c;
  for (size_t meta = 0; (meta = head.find("<meta", meta)) != std::string::npos; ++meta) {
    const size_t name = head.find("charset=", meta);
    if (name == std::string::npos || name > head.find('>', meta)) continue;
    const size_t begin = std::min(head.find_first_not_of("\"' ", name + 8), head.size());
    const Span label{begin, std::min(text.find_first_of("\"'; />\r\n", begin), text.size())};
    // Browsers pass over any other, such as a template's placeholder.
    if (is_encoding(std::string(label.in(text)))) return label;
  }
  return find_xml_encoding(text);
}

}  // namespace termwise::documents
