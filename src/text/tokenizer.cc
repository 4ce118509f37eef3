#include "text/tokenizer.h"

#include <unicode/uchar.h>

#include <memory>

#include "base/strings.h"
#include "text/icu.h"

namespace termwise {
namespace {

constexpr std::string_view kJoiner = "￭";
constexpr std::string_view kSpaceMark = "▁";
constexpr size_t kLongestOpener = 10;

icu::BreakIterator& word_breaks() {
  thread_local const std::unique_ptr<icu::BreakIterator> breaks = [] {
    UErrorCode status = U_ZERO_ERROR;
    std::unique_ptr<icu::BreakIterator> made(
        icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
    check_icu(status);
    return made;
  }();
  return *breaks;
}

bool is_emoji(char32_t c) {
  const auto has = [&](UProperty property) {
    return u_hasBinaryProperty(static_cast<UChar32>(c), property) != 0;
  };
  return c > 0x7F && (has(UCHAR_EXTENDED_PICTOGRAPHIC) || has(UCHAR_REGIONAL_INDICATOR));
}

class Tokenizer {
 public:
  Tokenizer(std::string_view text, const Language& language) : text_(text), language_(language) {}

  std::vector<Token> run() {
    tokens_.reserve(text_.size() / 4 + 1);
    size_t done = 0;
    for (const Token& span : find_protected_spans(text_)) {
      add_plain({done, span.begin});
      tokens_.push_back(span);
      done = span.end;
    }
    add_plain({done, text_.size()});
    return std::move(tokens_);
  }

 private:
  void add_plain(Span span) {
    for_each_piece(span.in(text_), is_ascii_space, [&](std::string_view chunk) {
      const size_t offset = chunk.data() - text_.data();
      if (std::ranges::all_of(chunk, is_ascii_letter)) {
        tokens_.push_back({{offset, offset + chunk.size()}, TokenKind::kWord});
        return;
      }
      size_t begin = offset;
      for_each_boundary(word_breaks(), chunk, [&](size_t end) {
        add_segment({begin, offset + end});
        begin = offset + end;
      });
    });
  }

  // Whether a word ends at the full stop before `after`, as in "the file.The next".
  bool lacks_space(Span before, Span after) const {
    const std::string_view next = after.in(text_);
    return next.size() <= kLongestOpener && language_.lists("sentence-openers", to_lower(next)) &&
           is_upper(first_char(next)) && before.size() > 2 && !any_char(before.in(text_), is_upper);
  }

  // Unicode keeps "l'homme" whole, and a narrow space with the word beside it.
  void add_segment(Span segment) {
    size_t begin = segment.begin;
    for (size_t at = begin; at < segment.end;) {
      const size_t here = at;
      const char32_t c = next_char(text_, at);
      const bool divides =
          c == U'.' ? lacks_space({begin, here}, {at, segment.end}) : c == U'\'' || c == U'’' || is_space(c);
      if (!divides) continue;
      add_token({begin, here});
      if (!is_space(c)) add_token({here, at});
      begin = at;
    }
    add_token({begin, segment.end});
  }

  bool touches_last(Span span) const { return !tokens_.empty() && tokens_.back().end == span.begin; }

  // The size of a unit that is part of the number before it, as 万 in 3万个.
  size_t leading_unit(Span span) const {
    size_t longest = 0;
    if (!touches_last(span) || tokens_.back().kind != TokenKind::kNumber) return longest;
    for (const char* key : {"multipliers", "month"}) {
      for (const std::string_view entry : language_.list(key)) {
        const std::string_view unit = entry.substr(0, entry.find('='));
        if (span.in(text_).starts_with(unit)) longest = std::max(longest, unit.size());
      }
    }
    return longest;
  }

  void add_token(Span span) {
    if (span.size() == 0) return;
    const std::string_view word = span.in(text_);
    const char32_t first = first_char(word);
    if (is_emoji(first)) {
      tokens_.push_back({span, TokenKind::kEmoji});
    } else if (word.starts_with(kJoiner) || word.starts_with(kSpaceMark)) {
      tokens_.push_back({span, TokenKind::kIdentifier});
    } else if (word == "." && touches_last(span) && text_[span.begin - 1] == '.' &&
               tokens_.back().kind == TokenKind::kPunctuation) {
      tokens_.back().end = span.end;
    } else if (!is_word_char(first)) {
      tokens_.push_back({span, TokenKind::kPunctuation});
    } else if (is_digit(first) && !any_char(word, is_letter)) {
      tokens_.push_back({span, TokenKind::kNumber});
    } else if (const size_t unit = leading_unit(span); unit > 0) {
      tokens_.push_back({{span.begin, span.begin + unit}, TokenKind::kWord});
      add_token({span.begin + unit, span.end});
    } else {
      tokens_.push_back({span, TokenKind::kWord});
    }
  }

  std::string_view text_;
  const Language& language_;
  std::vector<Token> tokens_;
};

bool touch_by_default(std::string_view left, std::string_view right) {
  const auto is_wide_mark = [](char32_t c) { return is_unspaced(c) && !is_word_char(c); };
  const char32_t before = last_char(left);
  const char32_t after = first_char(right);
  return (is_unspaced(before) && is_unspaced(after)) || is_wide_mark(before) || is_wide_mark(after);
}

// Of two tokens that touch, the one with the higher rank carries the mark.
int mark_rank(std::string_view text, const Token& token) {
  if (token.kind == TokenKind::kPunctuation) return 4;
  if (token.kind == TokenKind::kParticle) return 3;
  if (token.kind != TokenKind::kWord) return token.kind == TokenKind::kNumber ? 1 : 2;
  return is_unspaced(first_char(token.in(text))) ? 0 : 1;
}

}  // namespace

std::vector<Token> tokenize(std::string_view text, const Language& language) {
  std::vector<Token> tokens = Tokenizer(text, language).run();
  return language.morphology() == nullptr ? std::move(tokens) : language.morphology()->divide(text, tokens);
}

std::string Piece::spelled() const {
  std::string result(joins_left ? kJoiner : after_space ? kSpaceMark : "");
  return result.append(text).append(joins_right ? kJoiner : "");
}

Piece Piece::parse(std::string_view spelled) {
  Piece piece;
  piece.joins_left = spelled.starts_with(kJoiner);
  piece.after_space = spelled.starts_with(kSpaceMark);
  if (piece.joins_left || piece.after_space) spelled.remove_prefix(first_chars(spelled, 1).size());
  piece.joins_right = spelled.ends_with(kJoiner);
  if (piece.joins_right) spelled.remove_suffix(kJoiner.size());
  piece.text = spelled;
  return piece;
}

std::vector<Piece> to_pieces(std::string_view text, std::span<const Token> tokens) {
  std::vector<Piece> pieces(tokens.size());
  bool opening = true;  // only punctuation since the last space, as in `("`
  for (size_t i = 0; i < tokens.size(); ++i) {
    pieces[i].text = tokens[i].in(text);
    if (i == 0) continue;
    const bool touching = tokens[i - 1].end == tokens[i].begin;
    opening = !touching || (opening && tokens[i - 1].kind == TokenKind::kPunctuation);
    if (touch_by_default(pieces[i - 1].text, pieces[i].text)) {
      pieces[i].after_space = !touching;
    } else if (touching && (opening || mark_rank(text, tokens[i - 1]) > mark_rank(text, tokens[i]))) {
      pieces[i - 1].joins_right = true;
    } else {
      pieces[i].joins_left = touching;
    }
  }
  return pieces;
}

bool space_between(const Piece& left, const Piece& right) {
  if (left.joins_right || right.joins_left) return false;
  return right.after_space || !touch_by_default(left.text, right.text);
}

}  // namespace termwise
