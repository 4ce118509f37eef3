#include "text/protected_spans.h"

#include <unicode/regex.h>

#include <array>
#include <memory>

#include "base/strings.h"
#include "text/icu.h"

namespace termwise {
namespace {

struct Pattern {
  TokenKind kind;
  std::string_view first;  // the characters that a match can start with; 'a' and '0' stand for their kinds
  std::string_view regex;
};

// The first pattern that matches wins. Repeats are bounded or possessive, so the search stays linear.
// clang-format off
constexpr std::array kPatterns = std::to_array<Pattern>({
    {TokenKind::kAddress, "a", R"((?:[A-Za-z][A-Za-z0-9+]{1,15}://|www\.|mailto:))"
        R"((?:[.,;:!?']{0,8}+(?:[[^\s<>"().,;:!?'\[\]]-[\p{Pi}\p{Pf}\p{Ps}\p{Pe}\u3000-\u303F\uFF00-\uFFEF]])"
        R"(|[(\[{][^\s()\[\]{}]{0,200}+[)\]}]))++)"},
    {TokenKind::kAddress, "a0", R"([A-Za-z0-9._%+\-]{1,64}+@[A-Za-z0-9\-]{1,63}+(?:\.[A-Za-z0-9\-]{1,63}+)++)"},
    // An element that holds code or is not to be translated, with its text.
    {TokenKind::kIdentifier, "<", R"(<(?=(?:code|kbd|samp|tt)[\s>]|[^<>]{1,200}?\stranslate=["']?no\b))"
        R"(([a-z]{1,20}+)[^<>]{0,400}+>[^<\uFDD0]{1,500}+</\1>)"},
    {TokenKind::kTag, "<", R"(<!--.{0,2000}?-->|</?[\p{L}0-9\uFDD0][\w:.\-]{0,80}+(?=\s*+/?>|[^<>=]{1,200}+=))"
        R"((?:\s++[\w:.\-]++(?:\s*+=\s*+(?:"[^"]{0,9000}+"|'[^']{0,9000}+'|[^\s"'<>]++))?){0,40}+\s*+/?>)"},
    {TokenKind::kEscape, "&", R"(&(?:[A-Za-z][A-Za-z0-9]{1,30}+|\#[0-9]{1,7}+|\#[xX][0-9A-Fa-f]{1,6}+);)"},
    {TokenKind::kPlaceholder, "{$%#", R"([$%\#]?(?:\{\{\{?[^\{\}]{1,200}+\}\}\}?|\{%[^\{\}]{1,200}+\})"
        R"(|\{\uFDD0?[\w.\[\]$\-]{0,100}+(?:[:!,][^\{\}]{0,100}+)?\}))"},
    {TokenKind::kPlaceholder, "%", R"(%[A-Z][A-Z0-9_]{2,60}+%?|%[A-Za-z_]\w{2,60}+%|%%|%[0-9]{0,3}<PRI\w{1,12}+>)"
        R"(|%(?:[0-9]{1,3}\$|\(\w{1,80}+\))?[\-+\#0']{0,4}(?:[0-9]{1,3}|\*)?(?:\.(?:[0-9]{1,3}|\*))?)"
        R"((?:hh|ll|[hlLqjzt])?[diuoxXfFeEgGaAcspnr@]|%L?[0-9]{1,2}+|%[A-Za-z](?![A-Za-z]))"},
    {TokenKind::kPlaceholder, "$", R"(\$t\([^()]{1,200}+\)|\$[A-Za-z_][A-Za-z0-9_]*+\$?|\$\(\w{1,80}+\))"},
    // Code as Markdown and reStructuredText mark it. An apostrophe ends a `quotation' instead.
    {TokenKind::kIdentifier, "`:", R"(``[^`\n]{1,200}+``|(?::[a-z\-]{1,20}+){1,2}:`[^`\n]{1,200}+`|`[^`'\n]{1,200}+`_{0,2})"},
    {TokenKind::kIdentifier, "a\\", R"((?:[A-Za-z]:|\\)(?:\\[\w$\-]++(?:\.\w++)*+)++)"},
    {TokenKind::kEscape, "\\", R"(\\(?:u[0-9A-Fa-f]{4}|x[0-9A-Fa-f]{2}|[nrt0\\"']))"},
    // Paths, command options, names with digits, dots or underscores, references and runs of symbols.
    {TokenKind::kIdentifier, "/~.", R"((?<![\w/>\}])(?:~|\.\.?)?(?:/\.?[A-Za-z0-9_\-]++(?:\.[A-Za-z0-9]++)*+)++/?)"},
    {TokenKind::kIdentifier, "-", R"((?<![^\s(\["'])(?:--[A-Za-z][A-Za-z0-9\-]*+|-[A-Za-z](?!\w)))"},
    // A sign, a range and a date are part of a number.
    {TokenKind::kNumber, "0-", R"((?:(?<![^\s(\[=])-)?[0-9]++(?:[.,:/\-\u2013\u00A0\u202F][0-9]++)*+)"
        R"((?=[a-z]{0,3}+(?![A-Za-z0-9_])))"},
    {TokenKind::kIdentifier, "a0_", R"((?=[\p{Latin}0-9_]{0,100}?(?:[0-9_]|[A-Za-z]{2}\.[a-z][a-z0-9])))"
        R"([\p{Latin}0-9_]++(?:\.[a-z0-9][A-Za-z0-9_]*+)*+)"},
    {TokenKind::kIdentifier, "a", R"([A-Z]{1,4}&[A-Z]{1,4}+(?![a-z]))"},
    {TokenKind::kIdentifier, "[", R"(\[[A-Za-z,]{0,8}+[0-9][\w,.\-]{0,20}+\])"},
    {TokenKind::kIdentifier, "|=<>*#+~^&-:", R"([|=<>*\#+~\^\&]{2,}+|->|<-|::)"},
});
// clang-format on

class Matchers {
 public:
  Matchers() {
    for (const Pattern& pattern : kPatterns) {
      UErrorCode status = U_ZERO_ERROR;
      matchers_.push_back(
          std::make_unique<icu::RegexMatcher>(icu::UnicodeString::fromUTF8(pattern.regex), 0, status));
      check_icu(status);
    }
  }

  // The span that starts at `begin`; empty if there is none.
  Token match(UText* utf8, std::string_view text, size_t begin) {
    const char first = is_ascii_digit(text[begin])                                 ? '0'
                       : is_ascii_letter(text[begin]) || (text[begin] & 0x80) != 0 ? 'a'
                                                                                   : text[begin];
    for (size_t i = 0; i < kPatterns.size(); ++i) {
      if (!contains(kPatterns[i].first, first)) continue;
      UErrorCode status = U_ZERO_ERROR;
      if (matchers_[i]->reset(utf8).lookingAt(static_cast<int64_t>(begin), status) != 0) {
        return {{begin, static_cast<size_t>(matchers_[i]->end64(status))}, kPatterns[i].kind};
      }
      // The match is too long for ICU. Trying again at each later character would take quadratic time.
      if (status == U_REGEX_STACK_OVERFLOW)
        return {{begin, std::min(text.find_first_of(" \t", begin), text.size())}, TokenKind::kIdentifier};
    }
    return {};
  }

 private:
  std::vector<std::unique_ptr<icu::RegexMatcher>> matchers_;
};

// A quick test that spares ordinary words the patterns.
bool may_hold_span(std::string_view chunk) {
  for (size_t i = 0; i < chunk.size(); ++i) {
    const char c = chunk[i];
    if (is_ascii_letter(c) || (c & 0x80) != 0) continue;
    if (is_ascii_digit(c) || contains(std::string_view("<>{%$&@_\\/|=*#+~^`"), c)) return true;
    const bool starts_option = c == '-' && (i == 0 || !is_ascii_letter(chunk[i - 1]));
    if ((c == '.' || c == ':' || starts_option) && i + 1 < chunk.size()) return true;
  }
  return false;
}

// Latin letters and digits run together; other scripts end a name or a number.
bool continues_name(char32_t c) { return c < 0x250 && is_word_char(c); }

}  // namespace

std::string_view name_of(TokenKind kind) {
  constexpr std::array<std::string_view, 10> kNames = {"word",        "particle", "punctuation", "number",
                                                       "placeholder", "tag",      "escape",      "address",
                                                       "identifier",  "emoji"};
  return kNames[static_cast<size_t>(kind)];
}

std::vector<Token> find_protected_spans(std::string_view text) {
  std::vector<Token> spans;
  Utf8Text utf8(text);
  size_t at = 0;
  for_each_piece(text, is_ascii_space, [&](std::string_view chunk) {
    if (!may_hold_span(chunk)) return;
    thread_local Matchers matchers;
    const size_t chunk_begin = chunk.data() - text.data();
    bool in_name = false;
    for (at = std::max(at, chunk_begin); at < chunk_begin + chunk.size();) {
      const size_t begin = at;
      const char32_t c = next_char(text, at);
      const bool may_start = continues_name(c) ? !in_name : c < 0x80;
      in_name = continues_name(c);
      if (!may_start) continue;
      if (const Token span = matchers.match(utf8.get(), text, begin); span.size() > 0) {
        spans.push_back(span);
        at = span.end;
        in_name = false;
      }
    }
  });
  return spans;
}

bool keeps_order(std::string_view text, TokenKind kind) {
  if (kind == TokenKind::kTag || kind == TokenKind::kEscape) return true;
  if (kind != TokenKind::kPlaceholder) return false;
  if (text.starts_with('%'))
    return text.find_first_of("$({") == std::string_view::npos && !is_ascii_digit(text.back());
  return text == "{}" || text.starts_with("{:") || text.starts_with("{%");
}

}  // namespace termwise
