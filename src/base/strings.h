// Byte-level string helpers. Whatever needs to know about Unicode is in text/.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace termwise {

constexpr bool is_ascii_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_ascii_letter(char c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; }
constexpr bool is_ascii_alnum(char c) { return is_ascii_digit(c) || is_ascii_letter(c); }
constexpr bool is_ascii_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
inline bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; });
}

// Calls visit(piece) for each non-empty piece between separating bytes.
template <class IsSeparator, class Visit>
void for_each_piece(std::string_view text, const IsSeparator& is_separator, const Visit& visit) {
  for (size_t begin = 0; begin < text.size();) {
    size_t end = begin;
    while (end < text.size() && !is_separator(text[end])) ++end;
    if (end > begin) visit(text.substr(begin, end - begin));
    begin = end + 1;
  }
}

// The non-empty pieces between any of `separators`.
inline std::vector<std::string_view> split_any(std::string_view text, std::string_view separators) {
  std::array<bool, 256> separates{};
  for (const char c : separators) separates[static_cast<unsigned char>(c)] = true;
  std::vector<std::string_view> pieces;
  for_each_piece(
      text, [&](char c) { return separates[static_cast<unsigned char>(c)]; },
      [&](std::string_view piece) { pieces.push_back(piece); });
  return pieces;
}

inline std::vector<std::string_view> split_words(std::string_view text) {
  return split_any(text, " \t\n\v\f\r");
}

// All the pieces between occurrences of `separator`, empty ones too.
inline std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> pieces;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  pieces.push_back(text);
  return pieces;
}

inline std::string replaced(std::string_view text, std::string_view old, std::string_view with) {
  std::string result;
  for (size_t end = 0; (end = text.find(old)) != std::string_view::npos; text.remove_prefix(end + old.size()))
    result.append(text.substr(0, end)).append(with);
  return result.append(text);
}

// The number that the whole of `text` spells.
template <class Number, class... Base>
std::optional<Number> parse_number(std::string_view text, Base... base) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// A real number, perhaps with a plus sign, whose size leaves room for sums and products in a float.
inline std::optional<double> parse_finite(std::string_view text) {
  const std::optional<double> value = parse_number<double>(text.substr(text.starts_with('+') ? 1 : 0));
  return value && *value > -1e15 && *value < 1e15 ? value : std::nullopt;
}

using std::ranges::contains;

// Whether `word` is one of the words of `list`, which has single spaces between them.
inline bool is_one_of(std::string_view word, std::string_view list) {
  for (size_t at = 0; !word.empty() && (at = list.find(word, at)) != std::string_view::npos; ++at) {
    const size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' '))
      return !contains(word, ' ');
  }
  return false;
}

}  // namespace termwise
