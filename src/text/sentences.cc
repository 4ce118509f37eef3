#include "text/sentences.h"

#include <memory>

#include "base/strings.h"
#include "text/icu.h"

namespace termwise {
namespace {

icu::BreakIterator& sentence_breaks(const Language& language) {
  thread_local StringMap<std::unique_ptr<icu::BreakIterator>> by_language;
  std::unique_ptr<icu::BreakIterator>& breaks = by_language[language.code()];
  if (!breaks) {
    // "ss" turns on ICU's lists of abbreviations.
    const icu::Locale locale((language.code() + "@ss=standard").c_str());
    UErrorCode status = U_ZERO_ERROR;
    breaks.reset(icu::BreakIterator::createSentenceInstance(locale, status));
    check_icu(status);
  }
  return *breaks;
}

// Whether the full stop after `token` belongs to it: an initial, an abbreviation or a German ordinal.
bool owns_full_stop(std::string_view text, const Token& token, const Language& language) {
  const std::string_view word = token.in(text);
  if (token.kind == TokenKind::kNumber) return language.has("ordinal-dot") && word.size() <= 2;
  return language.lists("abbreviations", to_lower(word));
}

bool is_separator(char32_t c) {
  return (c >= U'\t' && c <= U'\r') || c == 0x85 || c == 0x2028 || c == 0x2029;
}

}  // namespace

bool is_full_stop(std::string_view text, std::span<const Token> tokens, const Language& language) {
  if (tokens.size() < 2) return false;
  const Token& before = tokens[tokens.size() - 2];
  if (before.kind != TokenKind::kWord) return false;
  const std::string_view mark = tokens.back().in(text);
  const bool is_abbreviation =
      before.size() == 1 || contains(before.in(text), '.') || owns_full_stop(text, before, language);
  return mark == "!" || mark == "?" || (mark == "." && !is_abbreviation);
}

std::vector<bool> find_sentence_starts(std::string_view text, std::span<const Token> tokens,
                                       const Language& language) {
  std::vector<bool> starts(tokens.size());
  if (tokens.empty()) return starts;
  size_t next = 1;
  for_each_boundary(sentence_breaks(language), text, [&](size_t offset) {
    while (next < tokens.size() && tokens[next].begin < offset) ++next;
    if (next == tokens.size() || tokens[next - 1].end > offset) return;
    const Token& last = tokens[next - 1];
    // "Yahoo!Mail" and "?!" do not end a sentence; "。" needs no space.
    if (last.end == tokens[next].begin && !is_unspaced(last_char(last.in(text)))) return;
    starts[next] = next < 2 || last.in(text) != "." || !owns_full_stop(text, tokens[next - 2], language);
  });
  starts[0] = true;
  for (size_t i = 1; i < tokens.size(); ++i) {
    if (any_char(Span{tokens[i - 1].end, tokens[i].begin}.in(text), is_separator)) starts[i] = true;
  }
  return starts;
}

}  // namespace termwise
