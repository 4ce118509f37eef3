#include "formats/inline_groups.h"

#include <span>
#include <utility>

#include "base/strings.h"
#include "text/hangul.h"
#include "text/tags.h"
#include "text/unicode.h"

namespace termwise {
namespace {

using Kind = Inline::Kind;
using Role = InlineGroup::Role;
using Groups = std::vector<InlineGroup>;

// In bytes. A line this long was wrapped because it was full.
constexpr size_t kFullLine = 50;

void absorb(InlineGroup& group, InlineGroup& more) {
  std::ranges::move(more.items, std::back_inserter(group.items));
}

// Into words, and the white space at its ends or around a line feed.
void add_text(std::string_view text, Groups& groups) {
  while (!text.empty()) {
    size_t size = std::ranges::find_if_not(text, is_ascii_space) - text.begin();
    Role role = Role::kSpace;
    if (size == 0 && (text.starts_with(kCodeMark) || text.starts_with(kLineSeparator))) {
      role = text.starts_with(kCodeMark) ? Role::kAtom : Role::kHardBreak;
      size = first_chars(text, 1).size();
    } else if (size == 0) {
      role = Role::kWords;
      for (size_t at = 0; at < text.size() && text[at] != '\n'; ++at) {
        if (text.substr(at).starts_with(kCodeMark) || text.substr(at).starts_with(kLineSeparator)) break;
        if (!is_ascii_space(text[at])) size = at + 1;
      }
    }
    groups.push_back({role, {{.text = std::string(text.substr(0, size))}}});
    text.remove_prefix(size);
  }
}

// What a reader sees on one side of a group; 0 at the end of the text.
struct Neighbour {
  char32_t touching = 0;
  char32_t nearest = 0;  // past any white space
};

std::vector<Neighbour> find_neighbours(const Groups& groups, bool after) {
  std::vector<Neighbour> found(groups.size());
  Neighbour seen;
  for (size_t n = 0; n < groups.size(); ++n) {
    const size_t i = after ? groups.size() - 1 - n : n;
    found[i] = seen;
    const std::string& text = groups[i].items[0].text;
    if (groups[i].role == Role::kWords) {
      seen.touching = after ? first_char(text) : last_char(text);
      if (!trim(text).empty()) seen.nearest = after ? first_char(trim(text)) : last_char(trim(text));
    }
    if (groups[i].role == Role::kAtom && groups[i].items[0].kind != Kind::kUnknown) seen = {U'}', U'0'};
    if (groups[i].role == Role::kSpace || groups[i].role >= Role::kHardBreak) seen.touching = U' ';
  }
  return found;
}

// A code of unknown meaning is a word if it stands where one could.
void settle_unknown(Groups& groups) {
  const std::vector<Neighbour> before = find_neighbours(groups, false);
  const std::vector<Neighbour> after = find_neighbours(groups, true);
  const auto glues = [](char32_t c) { return is_word_char(c) && !is_unspaced(c) && !hangul::is_syllable(c); };
  for (size_t i = 0; i < groups.size(); ++i) {
    if (groups[i].items[0].kind != Kind::kUnknown) continue;
    const bool between_sentences =
        (before[i].nearest == 0 || contains(std::u32string_view(U".!?。"), before[i].nearest)) &&
        (after[i].nearest == 0 || is_upper(after[i].nearest));
    if (glues(before[i].touching) && glues(after[i].touching)) {
      groups[i].role = Role::kHardBreak;
    } else if (glues(before[i].touching) || glues(after[i].touching) || between_sentences) {
      groups[i].role = Role::kPoint;
    }
  }
}

// Makes one group of a pair that holds no word, from `first` to the last group.
void merge_empty_pair(Groups& groups, size_t first) {
  size_t spaces = 0;
  for (const InlineGroup& group : std::span(groups).subspan(first)) {
    if (group.role == Role::kSpace) spaces += group.items[0].text == " " ? 1 : 2;
    if (group.role >= Role::kHardBreak) spaces += 2;
  }
  // A lone space is an ordinary one. More is a gap that the pair marks, such as a line to sign on.
  groups[first].role = spaces > 1 ? Role::kHardBreak : Role::kPoint;
  for (InlineGroup& group : std::span(groups).subspan(first + 1)) {
    if (spaces > 1 || group.role != Role::kSpace) absorb(groups[first], group);
  }
  groups.resize(first + 1);
  if (spaces == 1) add_text(" ", groups);
}

// A tag without a partner, or of a pair that crosses another, becomes a point.
Groups pair_up(Groups unpaired) {
  Groups groups;
  std::vector<size_t> open;
  size_t last_word = 0;
  for (InlineGroup& next : unpaired) {
    InlineGroup& group = groups.emplace_back(std::move(next));
    if (group.role == Role::kWords || group.role == Role::kAtom) last_word = groups.size();
    if (group.role != Role::kOpen && group.role != Role::kClose) continue;
    if (std::exchange(group.role, Role::kPoint) == Role::kOpen) {
      if (open.size() < kDeepestPairs) open.push_back(groups.size() - 1);
      continue;
    }
    const auto partner = std::find_if(open.rbegin(), open.rend(),
                                      [&](size_t i) { return groups[i].items[0].key == group.items[0].key; });
    if (partner == open.rend()) continue;
    const size_t first = *partner;
    open.erase(partner.base() - 1, open.end());
    groups[first].role = Role::kOpen;
    group.role = Role::kClose;
    if (last_word <= first) merge_empty_pair(groups, first);
  }
  return groups;
}

// A break takes the white space beside it, and one inside a sentence is soft.
Groups settle_breaks(Groups unsettled, const InlineText& text) {
  const bool collapses_spaces = text.collapses_spaces;
  Groups groups;
  for (InlineGroup& group : unsettled) {
    const auto is_gap = [](Role role) { return role == Role::kSpace || role >= Role::kHardBreak; };
    if (groups.empty() || !is_gap(group.role) || !is_gap(groups.back().role)) {
      groups.push_back(std::move(group));
      continue;
    }
    if (groups.back().role != Role::kHardBreak && group.role != Role::kSpace) groups.back().role = group.role;
    absorb(groups.back(), group);
  }
  const std::vector<Neighbour> before = find_neighbours(groups, false);
  const std::vector<Neighbour> after = find_neighbours(groups, true);
  for (size_t i = 0, line = 0; i < groups.size(); ++i) {
    InlineGroup& group = groups[i];
    if (group.role == Role::kWords) line += group.items[0].text.size();
    if (group.role != Role::kSpace && group.role != Role::kHardBreak) continue;
    size_t feeds = 0;
    size_t breaks = 0;
    for (const Inline& item : group.items) {
      feeds += item.kind == Kind::kText ? std::ranges::count(item.text, '\n') : 0;
      breaks += item.kind == Kind::kBreak || item.kind == Kind::kUnknown ? 1 : 0;
    }
    if (feeds + breaks == 0) continue;
    const bool is_full = std::exchange(line, 0) >= kFullLine;
    const bool goes_on = (is_word_char(before[i].nearest) || before[i].nearest == U',') &&
                         (is_lower(after[i].nearest) || (is_full && is_word_char(after[i].nearest)));
    const bool is_single =
        breaks + (collapses_spaces ? 0 : feeds) == 1 && (feeds == 0 || !text.has_hard_feeds);
    if ((goes_on && is_single) || (collapses_spaces && group.role == Role::kSpace))
      group.role = Role::kSoftBreak;
  }
  return groups;
}

}  // namespace

std::vector<InlineGroup> group_inlines(const InlineText& text) {
  // By Inline::Kind.
  constexpr std::array kRoles = {Role::kWords, Role::kOpen, Role::kClose,     Role::kPoint,
                                 Role::kAtom,  Role::kAtom, Role::kHardBreak, Role::kSoftBreak};
  Groups groups;
  for (const Inline& item : text.items) {
    if (item.kind == Kind::kText) add_text(item.text, groups);
    if (item.kind != Kind::kText) groups.push_back({kRoles.at(static_cast<size_t>(item.kind)), {item}});
  }
  settle_unknown(groups);
  return settle_breaks(pair_up(std::move(groups)), text);
}

}  // namespace termwise
