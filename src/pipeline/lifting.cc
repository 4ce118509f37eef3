#include "pipeline/lifting.h"

#include <span>

#include "base/strings.h"
#include "text/protected_spans.h"

namespace termwise {
namespace {

constexpr size_t kShortestMarkedWord = 3;

struct Found {
  Span span;
  std::string name;
  bool is_code;
  std::optional<TagKind> kind;  // set once it is to be lifted
};

// A code is found wherever it is, even inside what reads as a typed tag or an address.
std::vector<Found> find_tags(std::string_view text) {
  std::vector<Found> tags;
  for (const Token& token : find_protected_spans(text)) {
    const std::string_view tag = token.in(text);
    if (token.kind == TokenKind::kTag && !tag.contains(kCodeMark) && !tag.ends_with("/>") &&
        !is_block_element(name_of_tag(tag)))
      tags.push_back({token, name_of_tag(tag), false});
  }
  for (const auto& [span, code] : find_codes(text)) {
    if (code.kind != TagKind::kAtom)
      tags.push_back({span, name_of_tag(span.in(text)), true, TagKind::kPoint});
  }
  std::ranges::sort(tags, {}, [](const Found& tag) { return tag.span.begin; });
  return tags;
}

void pair_tags(std::string_view text, std::vector<Found>& tags) {
  std::vector<Found*> open;
  for (Found& tag : tags) {
    if (tag.span.in(text).ends_with("/>")) continue;
    if (!tag.span.in(text).starts_with("</")) {
      if (tag.is_code || open.size() < kDeepestPairs) open.push_back(&tag);
      continue;
    }
    const auto partner = std::find_if(open.rbegin(), open.rend(), [&](const Found* other) {
      return other->name == tag.name || (other->is_code && !tag.is_code);
    });
    if (partner == open.rend() || (*partner)->name != tag.name) continue;
    // Text about tags has spaces on both sides: "between <b> and </b>".
    const std::string_view inner = Span{(*partner)->span.end, tag.span.begin}.in(text);
    if (tag.is_code || (!inner.empty() && (!is_space(first_char(inner)) || !is_space(last_char(inner))))) {
      (*partner)->kind = TagKind::kOpen;
      tag.kind = TagKind::kClose;
    }
    open.erase(partner.base() - 1, open.end());
  }
}

// Whether the words on either side of some tags are two, though no space divides them.
bool are_two_words(std::string_view before, char32_t after, bool changes_element) {
  const bool ends_clause = !before.empty() && contains(std::string_view(".!?:,"), before.back());
  size_t letters = 0;
  for (size_t at = before.size() - (ends_clause ? 1 : 0); at > 0 && letters < kShortestMarkedWord;
       ++letters) {
    if (!is_lower(previous_char(before, at))) break;
  }
  return letters == kShortestMarkedWord &&
         (is_digit(after) || (is_upper(after) && (ends_clause || changes_element)));
}

}  // namespace

std::vector<LiftedTag> lift_tags(std::string& text) {
  if (!contains(text, '<')) return {};
  std::vector<Found> found = find_tags(text);
  pair_tags(text, found);
  std::erase_if(found, [](const Found& tag) { return !tag.kind; });
  std::vector<LiftedTag> tags;
  std::string rest;
  size_t done = 0;
  for (size_t first = 0, end = 1; first < found.size(); first = end++) {
    while (end < found.size() && found[end].span.begin == found[end - 1].span.end) ++end;
    const std::span<const Found> run = std::span(found).subspan(first, end - first);
    const auto opening = std::ranges::find(run, TagKind::kOpen, &Found::kind);
    rest += Span{done, run.front().span.begin}.in(text);
    done = run.back().span.end;
    const char32_t after = first_char(std::string_view(text).substr(done));
    const bool pads = are_two_words(rest, after, opening != run.end() && run.front().kind == TagKind::kClose);
    for (auto tag = run.begin(); tag != run.end(); ++tag) {
      if (pads && tag == opening) rest += ' ';
      tags.push_back({std::string(tag->span.in(text)), tag->kind.value_or(TagKind::kPoint), rest.size(),
                      pads && tag == opening && is_digit(after)});
    }
    if (pads && opening == run.end()) rest += ' ';
  }
  text = rest.append(text, done);
  return tags;
}

}  // namespace termwise
