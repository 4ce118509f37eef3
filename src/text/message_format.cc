#include "text/message_format.h"

#include <unicode/messagepattern.h>

#include <utility>

#include "base/strings.h"

namespace termwise {
namespace {

// ICU's parser calls itself for each level.
constexpr int kDeepestMessage = 40;

bool is_shallow(std::string_view text) {
  for (int depth = 0; const char c : text) {
    depth = std::max(0, depth + (c == '{' ? 1 : 0) - (c == '}' ? 1 : 0));
    if (depth > kDeepestMessage) return false;
  }
  // A quoted brace closes nothing.
  return std::ranges::count(text, '{') < 25 * kDeepestMessage;
}

class Reader {
 public:
  explicit Reader(const icu::MessagePattern& pattern) : pattern_(pattern) {}

  bool saw_type() const { return saw_type_; }

  IcuMessage message(int32_t start) {
    IcuMessage parts;
    const int32_t limit = pattern_.getLimitPartIndex(start);
    for (int32_t i = start + 1; i <= limit; ++i) {
      if (parts.empty() || parts.back().kind != Kind::kText) parts.emplace_back();
      parts.back().text += between(part(i - 1).getLimit(), part(i).getIndex());
      if (part(i).getType() == UMSGPAT_PART_TYPE_REPLACE_NUMBER) parts.push_back({Kind::kCount, "#"});
      if (part(i).getType() != UMSGPAT_PART_TYPE_ARG_START) continue;
      parts.push_back(argument(i));
      i = pattern_.getLimitPartIndex(i);
    }
    return parts;
  }

 private:
  using Kind = MessagePart::Kind;

  const icu::MessagePattern::Part& part(int32_t index) const { return pattern_.getPart(index); }
  std::string between(int32_t begin, int32_t end) const {
    return pattern_.getPatternString().tempSubStringBetween(begin, end).toUTF8String<std::string>();
  }

  MessagePart argument(int32_t start) {
    const int32_t limit = pattern_.getLimitPartIndex(start);
    const UMessagePatternArgType type = part(start).getArgType();
    saw_type_ = saw_type_ || type != UMSGPAT_ARG_TYPE_NONE;
    MessagePart result{Kind::kArgument, between(part(start).getIndex(), part(limit).getLimit())};
    for (int32_t i = start; i < limit && type != UMSGPAT_ARG_TYPE_CHOICE; ++i) {
      if (part(i).getType() != UMSGPAT_PART_TYPE_ARG_SELECTOR) continue;
      result.kind = type == UMSGPAT_ARG_TYPE_SELECT ? Kind::kSelect : Kind::kPlural;
      if (result.branches.empty()) result.text = between(part(start).getIndex(), part(i).getIndex());
      const std::string selector = between(part(i).getIndex(), part(i).getLimit());
      while (part(i).getType() != UMSGPAT_PART_TYPE_MSG_START) ++i;
      result.branches.push_back({selector, message(i)});
      i = pattern_.getLimitPartIndex(i);
    }
    return result;
  }

  const icu::MessagePattern& pattern_;
  bool saw_type_ = false;
};

}  // namespace

std::optional<IcuMessage> parse_icu_message(std::string_view text) {
  if (text.find(',', text.find('{')) == std::string_view::npos || !is_shallow(text)) return std::nullopt;
  UErrorCode status = U_ZERO_ERROR;
  const icu::MessagePattern pattern(icu::UnicodeString::fromUTF8(text), nullptr, status);
  if (U_FAILURE(status)) return std::nullopt;
  Reader reader(pattern);
  IcuMessage message = reader.message(0);
  return reader.saw_type() ? std::optional(std::move(message)) : std::nullopt;
}

std::string quoted_for_icu(std::string_view text, bool in_plural) {
  std::string result;
  bool quoting = false;
  for (const char c : text) {
    // Two apostrophes are one, inside quotes and out.
    const bool is_syntax = c == '\'' ? quoting : c == '{' || c == '}' || (c == '#' && in_plural);
    if (std::exchange(quoting, is_syntax) != is_syntax) result += '\'';
    result.append(c == '\'' ? 2 : 1, c);
  }
  return quoting ? result + '\'' : result;
}

}  // namespace termwise
