#include "neural/parts.h"

#include <algorithm>

#include "base/strings.h"

namespace termwise::neural {
namespace {

// The search slows down, and places demands worse, with more.
constexpr size_t kMostSlots = 24;
// A longer word or protected span is no language, and models garble it.
constexpr size_t kLongestWord = 30;
constexpr size_t kLongestCopy = 8;

constexpr std::array<std::pair<std::u32string_view, std::string_view>, 6> kPlainMarks = {{
    {U"“”„‟«»「」『』", "\""},
    {U"‘’‚‛‹›ʼ", "'"},
    {U"‐‑‒–—―−", "-"},
    {U"、", ","},
    {U"。", "."},
    {U"\u00AD\u200B\u200E\u200F\u2060\uFEFF", ""},
}};

bool is_markup(TokenKind kind) {
  return kind == TokenKind::kTag || kind == TokenKind::kEmoji || kind == TokenKind::kEscape;
}

// A token, or the tokens of a slot: what is never divided.
struct Unit {
  Span span;
  size_t pieces = 0;
  bool is_word = false;
  std::optional<Slot> slot;
};

bool is_in_capitals(const SourceSentence& sentence) {
  std::string words;
  for (const Token& token : sentence.tokens) {
    if (!is_protected(token.kind)) words += token.in(sentence.text);
  }
  return is_all_capitals(words);
}

class Cutter {
 public:
  Cutter(const SourceSentence& sentence, const Reader& reader)
      : sentence_(sentence), reader_(reader), lowers_(is_in_capitals(sentence)) {}

  std::vector<Part> cut() {
    find_units();
    size_t pieces = 0;
    for (const Unit& unit : units_) pieces += unit.pieces;
    // Such a sentence is mostly a list, of which a model drops the more, the more it is given.
    const bool is_overlong = pieces > reader_.longest || sentence_.continues;
    longest_ = is_overlong ? reader_.longest / 3 : reader_.longest;
    divide(units_);
    return std::move(parts_);
  }

 private:
  std::string_view text(Span span) const { return span.in(sentence_.text); }

  Unit measure(Span span, bool is_word, bool& lacks) const {
    std::string plain = readable(text(span), reader_.subwords);
    if (lowers_ && is_word) plain = to_lower(plain, reader_.languages.source.code());
    const Pieces pieces = reader_.subwords.read(plain);
    // SentencePiece drops control characters, and turns ² into 2.
    lacks = !reader_.subwords.knows(pieces) || (pieces.empty() && !plain.empty()) ||
            (any_char(plain, is_symbol) && !is_word && !reader_.can_copy(plain));
    return {span, pieces.size(), is_word};
  }

  void add_token(Span span, bool is_word) {
    bool lacks = false;
    Unit unit = measure(span, is_word, lacks);
    if (lacks || unit.pieces > kLongestWord) {
      // Neighbours are copied as one.
      if (!units_.empty()) {
        if (const std::optional<Slot>& last = units_.back().slot; last && !last->index) {
          span.begin = last->constraint.span.begin;
          units_.pop_back();
        }
      }
      unit = {span, 2, false, Slot{{.span = span, .kind = TokenKind::kIdentifier, .exact = true}, {}, true}};
    }
    units_.push_back(std::move(unit));
  }

  void add_constraint(size_t index) {
    const Constraint& constraint = sentence_.constraints[index];
    const bool is_term = !is_protected(constraint.kind);
    bool lacks = false;
    Unit unit = measure(constraint.span, is_term, lacks);
    const bool is_copied = !is_term && constraint.kind != TokenKind::kNumber;
    const bool unreadable = lacks || unit.pieces > (is_copied ? kLongestCopy : kLongestWord) ||
                            is_markup(constraint.kind) ||
                            (is_copied && !reader_.can_copy(constraint.targets[0]));
    unit.slot = {constraint, index, unreadable};
    if (unreadable) unit.pieces = 2;
    units_.push_back(std::move(unit));
  }

  void find_units() {
    const std::vector<Constraint>& constraints = sentence_.constraints;
    size_t next = 0;
    size_t done = 0;
    for (const Token& token : sentence_.tokens) {
      for (; next < constraints.size() && constraints[next].span.begin < token.end; ++next) {
        if (constraints[next].hint && !constraints[next].offered) continue;
        add_constraint(next);
        done = constraints[next].span.end;
      }
      if (token.end > done)
        add_token({std::max(done, token.begin), token.end}, token.kind != TokenKind::kPunctuation);
    }
    for (Unit& unit : units_) {
      if (unit.slot && !unit.slot->index) unit.slot->constraint.targets = {std::string(text(unit.span))};
    }
  }

  void add_part(std::span<Unit> units) {
    if (units.empty()) return;
    Part& part = parts_.emplace_back(Span{units.front().span.begin, units.back().span.end});
    part.lowered = lowers_;
    for (const Unit& unit : units) {
      part.words += unit.is_word ? 1 : 0;
      if (unit.slot) part.slots.push_back(*unit.slot);
    }
  }

  // Near the middle: after punctuation by choice, or else at a space.
  static size_t best_cut(std::span<const Unit> units) {
    size_t best = 1;
    size_t least = SIZE_MAX;
    for (size_t i = 1; i < units.size(); ++i) {
      const Unit& before = units[i - 1];
      const bool after_mark = !before.is_word && !before.slot;
      const bool spaced = before.span.end < units[i].span.begin;
      const size_t cost = std::max(i, units.size() - i) + (after_mark ? 0 : units.size() / 4) +
                          (spaced ? 0 : units.size() / 3);
      if (cost < least) std::tie(least, best) = std::pair(cost, i);
    }
    return best;
  }

  void divide(std::span<Unit> units) {
    const auto is_text = [](const Unit& unit) {
      return !unit.slot || !is_markup(unit.slot->constraint.kind);
    };
    const auto begin = std::ranges::find_if(units, is_text);
    const auto end = std::find_if(units.rbegin(), std::reverse_iterator(begin), is_text).base();
    const std::span<Unit> inner(begin, end);
    size_t pieces = 0;
    size_t slots = 0;
    for (const Unit& unit : inner) {
      pieces += unit.pieces;
      slots += unit.slot ? 1 : 0;
    }
    add_part({units.begin(), begin});
    if (inner.size() > 1 && (pieces > longest_ || slots > kMostSlots)) {
      const size_t cut = best_cut(inner);
      divide(inner.first(cut));
      divide(inner.subspan(cut));
    } else {
      add_part(inner);
    }
    add_part({end, units.end()});
  }

  const SourceSentence& sentence_;
  const Reader& reader_;
  bool lowers_;
  size_t longest_ = 0;
  std::vector<Unit> units_;
  std::vector<Part> parts_;
};

}  // namespace

bool Reader::can_copy(std::string_view text) const {
  return subwords.knows(subwords.read(text)) && !subwords.spell(text, true).empty();
}

std::string readable(std::string_view text, const Subwords& subwords) {
  std::string result;
  for (size_t at = 0; at < text.size();) {
    const size_t begin = at;
    const char32_t c = next_char(text, at);
    const std::string_view character = Span{begin, at}.in(text);
    const auto has_it = [&](const auto& entry) { return contains(entry.first, c); };
    const auto marks = c < 0x80 ? kPlainMarks.end() : std::ranges::find_if(kPlainMarks, has_it);
    const bool replaced =
        marks != kPlainMarks.end() && (marks->second.empty() || !subwords.knows(subwords.read(character)));
    result += replaced ? marks->second : character;
  }
  return result;
}

std::vector<Part> cut_into_parts(const SourceSentence& sentence, const Reader& reader) {
  return Cutter(sentence, reader).cut();
}

}  // namespace termwise::neural
