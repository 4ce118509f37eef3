#include "text/unicode.h"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/edits.h>
#include <unicode/normalizer2.h>
#include <unicode/stringoptions.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "base/strings.h"
#include "text/icu.h"

namespace termwise {
namespace {

// Runs convert(input, sink, status), an ICU function from UTF-8 to UTF-8.
template <class Convert>
std::string converted(std::string_view text, const Convert& convert) {
  std::string result;
  icu::StringByteSink<std::string> sink(&result, static_cast<int32_t>(text.size()));
  UErrorCode status = U_ZERO_ERROR;
  convert(icu::StringPiece(text), sink, status);
  check_icu(status);
  return result;
}

bool has_category(char32_t c, uint32_t mask) { return (U_GET_GC_MASK(static_cast<UChar32>(c)) & mask) != 0; }

}  // namespace

char32_t next_char(std::string_view text, size_t& offset) {
  UChar32 c = 0;
  U8_NEXT(text.data(), offset, text.size(), c);
  return static_cast<char32_t>(c);
}

char32_t previous_char(std::string_view text, size_t& offset) {
  do {
    --offset;
  } while (offset > 0 && U8_IS_TRAIL(text[offset]));
  return first_char(text.substr(offset));
}

size_t find_invalid_utf8(std::string_view text) {
  for (size_t i = 0; i < text.size();) {
    const size_t begin = i;
    if (U8_IS_SINGLE(text[i])) {
      ++i;
    } else if (static_cast<UChar32>(next_char(text, i)) < 0) {
      return begin;
    }
  }
  return std::string_view::npos;
}

std::optional<char32_t> parse_hex_char(std::string_view digits) {
  const uint32_t c = parse_number<uint32_t>(digits, 16).value_or(0);
  return c == 0 || c > UCHAR_MAX_VALUE || U_IS_SURROGATE(c) ? std::nullopt : std::optional<char32_t>(c);
}

char32_t first_char(std::string_view text) {
  size_t offset = 0;
  return text.empty() ? 0 : next_char(text, offset);
}

char32_t last_char(std::string_view text) {
  size_t offset = text.size();
  return text.empty() ? 0 : previous_char(text, offset);
}

size_t count_chars(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return !U8_IS_TRAIL(c); });
}

std::string_view first_chars(std::string_view text, size_t count) {
  size_t end = 0;
  for (; count > 0 && end < text.size(); --count) next_char(text, end);
  return text.substr(0, end);
}

bool is_space(char32_t c) {
  return c < 0x80 ? is_ascii_space(static_cast<char>(c)) : u_isUWhiteSpace(static_cast<UChar32>(c)) != 0;
}
bool is_letter(char32_t c) { return has_category(c, U_GC_L_MASK); }
bool is_digit(char32_t c) { return has_category(c, U_GC_ND_MASK); }
bool is_upper(char32_t c) { return has_category(c, U_GC_LU_MASK | U_GC_LT_MASK); }
bool is_lower(char32_t c) { return has_category(c, U_GC_LL_MASK); }
bool is_word_char(char32_t c) { return has_category(c, U_GC_L_MASK | U_GC_ND_MASK | U_GC_M_MASK); }
bool is_symbol(char32_t c) { return has_category(c, U_GC_S_MASK | U_GC_NO_MASK); }

bool is_unspaced(char32_t c) {
  if (c < 0xE00) return false;
  const auto property = [&](UProperty which) {
    return u_getIntPropertyValue(static_cast<UChar32>(c), which);
  };
  if (property(UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT) return true;
  const int width = property(UCHAR_EAST_ASIAN_WIDTH);
  return (width == U_EA_WIDE || width == U_EA_FULLWIDTH) && property(UCHAR_HANGUL_SYLLABLE_TYPE) == 0 &&
         property(UCHAR_EMOJI_PRESENTATION) == 0;
}

std::string_view trim(std::string_view text) {
  for (size_t i = 0; !text.empty() && is_space(next_char(text, i)); i = 0) text.remove_prefix(i);
  for (size_t i = text.size(); i > 0 && is_space(previous_char(text, i));) text = text.substr(0, i);
  return text;
}

void append_char(std::string& text, char32_t c) {
  std::array<char, U8_MAX_LENGTH> bytes{};
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, c);
  text.append(bytes.data(), size);
}

namespace {

constexpr size_t kLongestRunOfMarks = 1000;

std::string to_nfc_with_edits(std::string_view text, icu::Edits* edits) {
  return converted(text, [&](auto /*whole*/, auto& sink, UErrorCode& status) {
    const icu::Normalizer2* nfc = icu::Normalizer2::getNFCInstance(status);
    check_icu(status);
    // Sorting combining marks takes quadratic time, so a run that no language has is cut up.
    for (std::string_view rest = text; !rest.empty();) {
      size_t end = rest.size() <= kLongestRunOfMarks ? rest.size() : 0;
      for (size_t marks = 0; end < rest.size() && marks < kLongestRunOfMarks;)
        marks = nfc->hasBoundaryBefore(static_cast<UChar32>(next_char(rest, end))) != 0 ? 0 : marks + 1;
      nfc->normalizeUTF8(U_EDITS_NO_RESET, rest.substr(0, end), sink, edits, status);
      rest.remove_prefix(end);
    }
  });
}

}  // namespace

std::vector<size_t> chars_before_nfc_offsets(std::string_view text) {
  icu::Edits edits;
  to_nfc_with_edits(text, &edits);
  std::vector<size_t> before;
  size_t chars = 0;
  UErrorCode status = U_ZERO_ERROR;
  for (icu::Edits::Iterator edit = edits.getFineIterator(); edit.next(status) != 0;) {
    const std::string_view old = text.substr(edit.sourceIndex(), edit.oldLength());
    if (edit.hasChange() != 0) {
      before.resize(before.size() + edit.newLength(), chars);
      chars += count_chars(old);
    }
    for (size_t at = 0; edit.hasChange() == 0 && at < old.size();) {
      const size_t begin = at;
      next_char(old, at);
      before.resize(before.size() + at - begin, chars++);
    }
  }
  before.push_back(chars);
  return before;
}

std::string to_nfc(std::string_view text) {
  return is_ascii(text) ? std::string(text) : to_nfc_with_edits(text, nullptr);
}

char32_t fold(char32_t c) {
  if (c >= U' ' && c < 0x80) return c >= U'A' && c <= U'Z' ? c | 32 : c;
  if (c == U'’' || c == U'‘' || c == U'ʼ') return U'\'';
  if (c == U'‐' || c == U'‑') return U'-';
  if (c == U'İ') return U'i';
  return is_space(c) ? U' ' : static_cast<char32_t>(u_foldCase(static_cast<UChar32>(c), U_FOLD_CASE_DEFAULT));
}

std::string fold(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  for (size_t at = 0; at < text.size();) {
    const size_t begin = at;
    const char32_t c = U8_IS_SINGLE(text[at]) ? text[at++] : next_char(text, at);
    if (c > UCHAR_MAX_VALUE) {
      result += Span{begin, at}.in(text);
    } else if (c < 0x80) {
      result += static_cast<char>(fold(c));
    } else {
      append_char(result, fold(c));
    }
  }
  return result;
}

std::string to_lower(std::string_view text, const std::string& language) {
  if (std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0 && (c < 'A' || c > 'Z'); })) {
    return std::string(text);
  }
  return converted(text, [&](auto input, auto& sink, UErrorCode& status) {
    icu::CaseMap::utf8ToLower(language.c_str(), 0, input, sink, nullptr, status);
  });
}

std::string to_upper(std::string_view text, const std::string& language) {
  return converted(text, [&](auto input, auto& sink, UErrorCode& status) {
    icu::CaseMap::utf8ToUpper(language.c_str(), 0, input, sink, nullptr, status);
  });
}

std::string capitalize(std::string_view text, const std::string& language) {
  return converted(text, [&](auto input, auto& sink, UErrorCode& status) {
    constexpr uint32_t kOptions =
        U_TITLECASE_WHOLE_STRING | U_TITLECASE_NO_LOWERCASE | U_TITLECASE_NO_BREAK_ADJUSTMENT;
    icu::CaseMap::utf8ToTitle(language.c_str(), kOptions, nullptr, input, sink, nullptr, status);
  });
}

bool is_all_capitals(std::string_view text) {
  int capitals = 0;
  const bool has_other = any_char(text, [&](char32_t c) {
    capitals += is_upper(c) ? 1 : 0;
    return is_letter(c) && !is_upper(c) && c != U'ß';
  });
  return !has_other && capitals >= 2;
}

bool has_inner_capital(std::string_view text) {
  return any_char(text.substr(first_chars(text, 1).size()), is_upper);
}

}  // namespace termwise
