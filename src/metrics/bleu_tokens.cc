#include "metrics/bleu_tokens.h"

#include <fmt/ranges.h>

#include "base/strings.h"
#include "metrics/ngrams.h"

namespace termwise {
namespace {

bool is_stop(char c) { return c == '.' || c == ','; }

// Sets apart one byte of each pair that `matches`. Pairs do not overlap, as in a regular expression's
// replacements.
template <class Matches>
std::string separate(std::string_view text, size_t which, const Matches& matches) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    if (i + 1 < text.size() && matches(text[i], text[i + 1])) {
      result += which == 0 ? std::string{' ', text[i], ' ', text[i + 1]}
                           : std::string{text[i], ' ', text[i + 1], ' '};
      ++i;
    } else {
      result += text[i];
    }
  }
  return result;
}

// Copies the text with plain spaces, and with spaces around the characters that `stands_alone`.
template <class StandsAlone>
std::vector<std::string> mteval_tokens(std::string_view line, const StandsAlone& stands_alone) {
  std::string text;
  for (size_t at = 0; at < line.size();) {
    const size_t begin = at;
    const char32_t c = next_char(line, at);
    const bool alone = contains(std::u32string_view(U"{|}~[\\]^_`!\"#$%&()*+:;<=>?@/"), c) || stands_alone(c);
    const std::string_view gap = alone ? " " : "";
    text.append(gap).append(is_python_space(c) ? " " : line.substr(begin, at - begin)).append(gap);
  }
  text = separate(text, 1, [](char a, char b) { return !is_ascii_digit(a) && is_stop(b); });
  text = separate(text, 0, [](char a, char b) { return is_stop(a) && !is_ascii_digit(b); });
  text = separate(text, 1, [](char a, char b) { return is_ascii_digit(a) && b == '-'; });
  const std::vector<std::string_view> words = split_any(text, " ");
  return {words.begin(), words.end()};
}

// The ranges as sacreBLEU applies them. Its range for the second plane in effect covers U+2001 to U+2A6D.
bool counts_as_chinese(char32_t c) {
  constexpr auto kRanges = std::to_array<std::pair<char32_t, char32_t>>({{0x2001, 0x2A6D},
                                                                         {0x2E80, 0x2FDF},
                                                                         {0x2FF0, 0x303F},
                                                                         {0x3100, 0x312F},
                                                                         {0x31A0, 0x31EF},
                                                                         {0x3200, 0x4DB5},
                                                                         {0x4E00, 0x9FBB},
                                                                         {0xF900, 0xFA2D},
                                                                         {0xFA30, 0xFA6A},
                                                                         {0xFA70, 0xFAD9},
                                                                         {0xFE10, 0xFE1F},
                                                                         {0xFE30, 0xFE4F},
                                                                         {0xFF00, 0xFFEF}});
  return std::ranges::any_of(kRanges,
                             [&](const auto& range) { return c >= range.first && c <= range.second; });
}

}  // namespace

std::vector<std::string> tokens_13a(std::string_view line) {
  std::string text = fmt::format(" {} ", line);
  for (const auto& [from, to] :
       {std::pair("<skipped>", ""), {"&quot;", "\""}, {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}}) {
    text = fmt::to_string(fmt::join(split(text, from), to));
  }
  return mteval_tokens(text, [](char32_t) { return false; });
}

std::vector<std::string> tokens_zh(std::string_view line) {
  return mteval_tokens(trim(line), counts_as_chinese);
}

}  // namespace termwise
