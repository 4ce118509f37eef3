#include "formats/coded_line.h"

#include <fmt/ranges.h>

#include <map>

#include "base/fail.h"
#include "base/hash.h"
#include "base/strings.h"
#include "text/protected_spans.h"

namespace termwise {
namespace {

using Role = InlineGroup::Role;

// A break moves by up to so many bytes, to stand between two sentences as it did.
constexpr size_t kBreakReach = 60;

bool is_markup(const Inline& item) { return item.kind != Inline::Kind::kText; }

// What lies inside the white space, the points and the pairs around all the words.
std::span<InlineGroup> peeled(std::span<InlineGroup> groups) {
  const auto is_loose = [](Role role) {
    return role == Role::kSpace || role == Role::kPoint || role >= Role::kHardBreak;
  };
  const auto is_wrapped = [&] {
    int depth = 0;
    const auto ends_pair = [&](const InlineGroup& group) {
      depth += (group.role == Role::kOpen ? 1 : 0) - (group.role == Role::kClose ? 1 : 0);
      return depth == 0;
    };
    return groups.size() > 1 && std::ranges::find_if(groups, ends_pair) == groups.end() - 1;
  };
  for (;; groups = groups.subspan(1, groups.size() - 2)) {
    while (!groups.empty() && is_loose(groups.front().role)) groups = groups.subspan(1);
    while (!groups.empty() && is_loose(groups.back().role)) groups = groups.first(groups.size() - 1);
    if (!is_wrapped()) return groups;
  }
}

bool follows_sentence(std::string_view text, size_t at) {
  return contains(std::u32string_view(U".!?。"), last_char(text.substr(0, at)));
}

// The spaces before a word, and the places between two characters of a script without spaces.
std::vector<Span> find_gaps(std::string_view text, std::span<const std::string> terms) {
  std::vector<bool> barred(text.size());
  for (const Token& token : find_protected_spans(text))
    std::fill_n(barred.begin() + token.begin + 1, token.size() - 1, true);
  for (const std::string& term : terms) {
    for (size_t at = 0; !term.empty() && (at = text.find(term, at)) != std::string_view::npos;
         at += term.size())
      std::fill_n(barred.begin() + at + 1, term.size() - 1, true);
  }
  std::vector<Span> gaps;
  for (size_t at = first_chars(text, 1).size(); at < text.size();) {
    const size_t begin = at;
    const char32_t before = last_char(text.substr(0, at));
    const char32_t c = next_char(text, at);
    if (barred[begin] || is_space(before)) continue;
    if (c == U' ' && is_letter(first_char(text.substr(at)))) gaps.push_back({begin, at});
    if (is_unspaced(before) && !is_word_char(before) && is_letter(c)) gaps.push_back({begin, begin});
  }
  return gaps;
}

}  // namespace

CodedLine::CodedLine(const InlineText& text) : keeps_order_(text.keeps_order) {
  std::vector<InlineGroup> groups = group_inlines(text);
  const std::span<InlineGroup> inner = peeled(groups);
  for (const InlineGroup& group : std::span(groups.data(), inner.data())) before_.append_range(group.items);
  for (const InlineGroup& group : std::span(inner.data() + inner.size(), groups.data() + groups.size()))
    after_.append_range(group.items);
  encode(inner, text.collapses_spaces);
}

void CodedLine::encode(std::span<InlineGroup> groups, bool collapses_spaces) {
  size_t count = 0;
  std::vector<size_t> open;
  for (InlineGroup& group : groups) {
    const size_t begin = text_.size();
    if (group.role == Role::kSoftBreak || (group.role == Role::kSpace && collapses_spaces)) {
      text_ += ' ';
      if (group.role == Role::kSoftBreak) soft_breaks_.push_back({{begin, begin + 1}, std::move(group)});
    } else if (group.role <= Role::kSpace) {
      for (const Inline& item : group.items)
        text_ += collapses_spaces ? fmt::to_string(fmt::join(split_words(item.text), " ")) : item.text;
    } else {
      const TagKind kind = group.role == Role::kOpen    ? TagKind::kOpen
                           : group.role == Role::kClose ? TagKind::kClose
                           : group.role == Role::kAtom  ? TagKind::kAtom
                                                        : TagKind::kPoint;
      text_ += Code{kind, kind == TagKind::kClose ? open.back() : ++count}.spelled();
      if (kind == TagKind::kOpen) open.push_back(count);
      if (kind == TagKind::kClose) open.pop_back();
      if (codes_.emplace_back(Span{begin, text_.size()}, std::move(group)).group.role == Role::kHardBreak)
        text_ += kLineSeparator;
    }
  }
}

std::optional<std::string> CodedLine::line_of(const InlineText& translation) const {
  const CodedLine other(translation);
  const auto outer = [](const CodedLine& line) {
    return std::ranges::count_if(line.before_, is_markup) + std::ranges::count_if(line.after_, is_markup);
  };
  if (other.codes_.size() != codes_.size() || outer(other) != outer(*this)) return std::nullopt;
  const auto identity = [](const InlineGroup& group) {
    const auto markup = std::ranges::find_if(group.items, is_markup);
    return std::pair(std::min(group.role, Role::kPoint), markup == group.items.end() ? "" : markup->key);
  };
  std::multimap<std::pair<Role, std::string>, Span> unused;
  for (const Placed& code : codes_) unused.emplace(identity(code.group), code.span);
  std::string line;
  size_t at = 0;
  std::vector<size_t> open;
  for (const Placed& code : other.codes_) {
    const auto [own, end] = unused.equal_range(identity(code.group));
    if (own == end) return std::nullopt;
    Code same = Code::parse(own->second.in(text_)).value_or(Code{});
    unused.erase(own);
    if (same.kind == TagKind::kOpen) open.push_back(same.number);
    if (same.kind == TagKind::kClose) same.number = open.back(), open.pop_back();
    line.append(Span{at, code.span.begin}.in(other.text_)).append(same.spelled());
    at = code.span.end;
  }
  return line.append(other.text_, at);
}

CodedLine::Places CodedLine::place_codes(std::string_view translation) const {
  StringMap<const InlineGroup*> unused;
  for (const Placed& code : codes_) unused.emplace(code.span.in(text_), &code.group);
  Places places;
  for (const auto& [span, code] : find_codes(translation)) {
    const auto found = unused.find(span.in(translation));
    if (found == unused.end())
      fail("a translation holds U+FDD0, which is reserved; remove it from the glossary");
    places.emplace_back(span, found->second);
    unused.erase(found);
  }
  if (!unused.empty()) fail("internal error: the translation of \"{}\" lacks a tag", first_chars(text_, 60));
  // A point may be half of a pair, as the start of a bookmark is, so points never change their order.
  const auto is_ordered = [&](const InlineGroup& group) {
    return keeps_order_ || group.role == Role::kPoint;
  };
  auto next = codes_.begin();
  for (auto& [span, group] : places) {
    if (!is_ordered(*group)) continue;
    while (!is_ordered(next->group)) ++next;
    group = &next++->group;
  }
  return places;
}

// Each goes about as far into the translation as it was into the source.
void CodedLine::add_soft_breaks(std::string_view translation, std::span<const std::string> terms,
                                Places& places) const {
  const std::vector<Span> gaps = find_gaps(translation, terms);
  auto free = gaps.begin();
  for (const auto& [span, group] : soft_breaks_) {
    const size_t ideal = span.begin * translation.size() / text_.size();
    const auto cost = [&](Span gap) {
      const bool is_alike = follows_sentence(text_, span.begin) == follows_sentence(translation, gap.begin);
      return std::max(gap.begin, ideal) - std::min(gap.begin, ideal) + (is_alike ? 0 : kBreakReach);
    };
    const auto is_needed = [](const Inline& item) {
      return is_markup(item) && item.kind != Inline::Kind::kWrap;
    };
    if (free != gaps.end()) {
      const auto last = std::ranges::lower_bound(free, gaps.end() - 1, ideal + kBreakReach, {}, &Span::begin);
      free = std::ranges::min_element(free, last + 1, {}, cost);
      places.emplace_back(*free++, &group);
    } else if (std::ranges::any_of(group.items, is_needed)) {
      places.emplace_back(Span{translation.size(), translation.size()}, &group);
    }
  }
  std::ranges::stable_sort(places, {}, [](const auto& place) { return place.first.begin; });
}

std::vector<Inline> CodedLine::decode(std::string_view translation,
                                      std::span<const std::string> terms) const {
  Places places = place_codes(translation);
  if (!soft_breaks_.empty()) add_soft_breaks(translation, terms, places);
  std::vector<Inline> items = before_;
  size_t at = 0;
  const auto add_text = [&](size_t end) {
    if (std::string text = replaced(Span{at, end}.in(translation), kLineSeparator, ""); !text.empty())
      items.push_back({.text = std::move(text)});
  };
  for (const auto& [span, group] : places) {
    add_text(span.begin);
    items.append_range(group->items);
    at = span.end;
  }
  add_text(translation.size());
  items.append_range(after_);
  return items;
}

}  // namespace termwise
