#include "text/accelerator.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/strings.h"
#include "text/protected_spans.h"

namespace termwise {
namespace {

constexpr size_t kLongestLabel = 1000;

// An underscore marks an accelerator only before a capitalised word; elsewhere it is part of a name.
bool is_accelerator(std::string_view text, const Token& found, size_t at) {
  // "Barnes&Noble" is a name.
  const bool joins_names =
      is_lower(last_char(text.substr(0, at))) && is_upper(first_char(text.substr(at + 1)));
  if (found.size() == 0) return text[at] == '&' && !joins_names;
  const std::string_view word = found.in(text).substr(1);
  return text[at] == '_' && found.begin == at && is_upper(first_char(word)) && !has_inner_capital(word) &&
         !any_char(word, [](char32_t c) { return !is_letter(c); });
}

}  // namespace

std::optional<Accelerator> take_accelerator(std::string& text) {
  if (text.size() > kLongestLabel || text.find_first_of("&_") == std::string::npos) return std::nullopt;
  const std::vector<Token> spans = find_protected_spans(text);
  std::vector<size_t> marks;
  auto span = spans.begin();
  for (size_t at = 0; (at = text.find_first_of("&_", at)) != std::string::npos; ++at) {
    while (span != spans.end() && span->end <= at) ++span;
    const Token around = span != spans.end() && span->begin <= at ? *span : Token{};
    if (has_case(first_char(std::string_view(text).substr(at + 1))) && is_accelerator(text, around, at)) {
      marks.push_back(at);
    }
  }
  if (marks.size() != 1) return std::nullopt;
  const size_t at = marks[0];
  Accelerator accelerator{text[at], std::string(first_chars(std::string_view(text).substr(at + 1), 1))};
  const bool bracketed = at > 1 && text[at - 1] == '(' && text.compare(at + 2, 1, ")") == 0;
  text.erase(bracketed ? at - 1 : at, bracketed ? 4 : 1);
  return accelerator;
}

void put_accelerator(std::string& text, const Accelerator& accelerator) {
  const std::vector<Token> avoid = find_protected_spans(text);
  const std::string wanted = to_lower(accelerator.letter);
  int best_rank = 0;
  size_t best = 0;
  size_t words_end = text.size();
  bool in_word = false;
  for (size_t at = 0; at < text.size();) {
    const size_t begin = at;
    const char32_t c = next_char(text, at);
    const bool starts_word = !std::exchange(in_word, is_word_char(c));
    if (is_word_char(c)) words_end = at;
    const Span letter{begin, at};
    if (!has_case(c) || std::ranges::any_of(avoid, [&](const Span& span) { return span.overlaps(letter); }))
      continue;
    const int rank = to_lower(letter.in(text)) != wanted ? 1 : starts_word ? 3 : 2;
    if (rank > best_rank) std::tie(best_rank, best) = std::pair(rank, begin);
  }
  if (best_rank > 0) {
    text.insert(best, 1, accelerator.mark);
    return;
  }
  for (const Span& span : avoid) words_end = std::max(words_end, span.end);
  text.insert(words_end, std::string("(") + accelerator.mark + to_upper(accelerator.letter) + ")");
}

}  // namespace termwise
