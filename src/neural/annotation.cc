#include "neural/annotation.h"

#include "base/fail.h"

namespace termwise::neural {
namespace {

constexpr auto kSystems = std::to_array<std::pair<std::string_view, Annotation>>({
    {"BASE", {}},
    {"T", {.tags = true}},
    {"R", {.source = false, .target = true}},
    {"T&R", {.tags = true, .source = false, .target = true}},
    {"T&M", {.tags = true, .target = true}},
    {"R&E", {.source = false, .target = true, .roles = true}},
    {"M&E", {.target = true, .roles = true}},
    {"T&M&E", {.tags = true, .target = true, .roles = true}},
});

bool follows_space(std::string_view text, Span span) {
  return span.begin == 0 || is_space(last_char(text.substr(0, span.begin))) ||
         is_space(first_char(span.in(text)));
}

}  // namespace

void Source::add(std::span<const PieceId> more, Role role) {
  pieces.append_range(more);
  roles.resize(pieces.size(), role);
}

std::optional<Annotation> parse_annotation(std::string_view name) {
  const auto letters = [](std::string_view text) {
    std::string result = to_upper(text);
    std::erase(result, '&');
    return result;
  };
  for (const auto& [own, annotation] : kSystems) {
    if (letters(own) == letters(name)) return annotation;
  }
  return std::nullopt;
}

std::string name_of(const Annotation& annotation) {
  const auto parts = [](const Annotation& a) { return std::array{a.tags, a.source, a.target, a.roles}; };
  for (const auto& [name, own] : kSystems) {
    if (parts(own) == parts(annotation)) return std::string(name);
  }
  return "unknown";
}

void Annotator::read(std::string_view text, std::span<const Mark> marks, Source& source) const {
  const Annotation& how = annotation();
  const auto add_text = [&](Span span, Role role) {
    source.add(subwords_.read(trim(span.in(text)), follows_space(text, span)), role);
  };
  const auto add_tag = [&](Tag tag) {
    if (how.tags) source.add(std::array{shape_.tag(tag)});
  };
  size_t at = 0;
  for (const Mark& mark : marks) {
    add_text({at, mark.span.begin}, Role::kNormal);
    add_tag(Tag::kStart);
    if (how.source) add_text(mark.span, Role::kSource);
    if (how.source && how.target) add_tag(Tag::kMiddle);
    if (how.target) source.add(subwords_.write(mark.target, true), Role::kTarget);
    add_tag(Tag::kEnd);
    at = mark.span.end;
  }
  add_text({at, text.size()}, Role::kNormal);
}

Pieces Annotator::write(std::string_view text, std::span<const Span> terms) const {
  Pieces pieces;
  const auto add = [&](Span span, bool after_space) {
    std::ranges::copy(subwords_.write(trim(span.in(text)), after_space), std::back_inserter(pieces));
  };
  size_t at = 0;
  for (const Span term : annotation().tags ? terms : std::span<const Span>()) {
    add({at, term.begin}, follows_space(text, {at, term.begin}));
    pieces.push_back(shape_.tag(follows_space(text, term) ? Tag::kStart : Tag::kJoinedStart));
    add(term, true);
    pieces.push_back(shape_.tag(Tag::kEnd));
    at = term.end;
  }
  add({at, text.size()}, follows_space(text, {at, text.size()}));
  return pieces;
}

std::string Annotator::text(const Pieces& pieces, std::vector<Span>& spans) const {
  std::string result;
  for (bool joins = false; const PieceId piece : pieces) {
    std::string_view text = piece == subwords_.target_unknown() ? " ?" : subwords_.text(piece);
    if (text.starts_with(' ') && (joins || result.empty() || result.ends_with(' '))) text.remove_prefix(1);
    joins = piece == shape_.tag(Tag::kJoinedStart);
    spans.push_back({result.size() + (text.starts_with(' ') ? 1 : 0), result.size() + text.size()});
    result += text;
  }
  if (result.ends_with(' ')) result.pop_back();
  return result;
}

std::string stand_in(size_t index) { return fmt::format("{}{}", "XYZQWVKJ"[index / 9 % 8], index % 9 + 1); }

}  // namespace termwise::neural
