// Messages in ICU's MessageFormat, such as "{n, plural, one {# file} other {# files}}".
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace termwise {

struct MessagePart;
using IcuMessage = std::vector<MessagePart>;

struct MessagePart {
  enum class Kind : uint8_t { kText, kArgument, kCount, kSelect, kPlural };
  struct Branch {
    std::string selector;
    IcuMessage message;
  };

  Kind kind = Kind::kText;
  // Text without its quoting; an argument or "#" as written; or a choice up to its first selector.
  std::string text;
  std::vector<Branch> branches;
};

// Nothing unless the text is valid and has an argument with a type. Without one, it cannot be told from the
// many other syntaxes that use braces.
std::optional<IcuMessage> parse_icu_message(std::string_view text);

// With all quoted that would be syntax. "#" is so in a plural's branch.
std::string quoted_for_icu(std::string_view text, bool in_plural);

}  // namespace termwise
