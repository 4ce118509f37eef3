// Unicode on UTF-8 strings: characters, normalising, spaces and case.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace termwise {

// A range of bytes in a string.
struct Span {
  size_t begin = 0;
  size_t end = 0;

  size_t size() const { return end - begin; }
  std::string_view in(std::string_view text) const { return text.substr(begin, size()); }
  bool overlaps(const Span& other) const { return begin < other.end && other.begin < end; }
  // The same bytes, in a text that has `size` more before them.
  Span after(size_t size) const { return {begin + size, end + size}; }
  bool operator==(const Span&) const = default;
};

// The offset of the first byte that is not valid UTF-8, or npos.
size_t find_invalid_utf8(std::string_view text);

// The character at `offset`, which moves past it.
char32_t next_char(std::string_view text, size_t& offset);
// The character before `offset`, which moves to its start.
char32_t previous_char(std::string_view text, size_t& offset);
void append_char(std::string& text, char32_t c);
// The character with this number; nothing for NUL, a surrogate or what is no number.
std::optional<char32_t> parse_hex_char(std::string_view digits);
// These give 0 for an empty string.
char32_t first_char(std::string_view text);
char32_t last_char(std::string_view text);
size_t count_chars(std::string_view text);
// At most `count` characters from the start.
std::string_view first_chars(std::string_view text, size_t count);

bool is_space(char32_t c);
bool is_letter(char32_t c);
bool is_digit(char32_t c);
bool is_upper(char32_t c);
bool is_lower(char32_t c);
inline bool has_case(char32_t c) { return is_upper(c) || is_lower(c); }
// A letter, digit or combining mark.
bool is_word_char(char32_t c);
// A sign such as ™ or →, or a number such as ² or ½.
bool is_symbol(char32_t c);
// From a script that is written without spaces, or its punctuation.
bool is_unspaced(char32_t c);

template <class Test>
bool any_char(std::string_view text, const Test& test) {
  for (size_t i = 0; i < text.size();) {
    if (test(next_char(text, i))) return true;
  }
  return false;
}

std::string_view trim(std::string_view text);
std::string to_nfc(std::string_view text);
// For each offset into to_nfc(text), and its end, the number of characters of `text` before it.
std::vector<size_t> chars_before_nfc_offsets(std::string_view text);

// For comparing: without case, and with one kind of space and of apostrophe.
char32_t fold(char32_t c);
std::string fold(std::string_view text);

// `language` is a code such as "tr", for the few languages with case rules of their own.
std::string to_lower(std::string_view text, const std::string& language = "");
std::string to_upper(std::string_view text, const std::string& language = "");
// With its first character in title case, and the rest as it was.
std::string capitalize(std::string_view text, const std::string& language = "");
// Has at least two capitals, and no other letter but ß.
bool is_all_capitals(std::string_view text);
// Has a capital after its first character, as in "iPhone" and "SQL".
bool has_inner_capital(std::string_view text);

}  // namespace termwise
