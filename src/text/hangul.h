// The letters inside Hangul syllables (The Unicode Standard, section 3.12).
#pragma once

#include <string_view>

namespace termwise::hangul {

// As letters that stand alone, in the order of the conjoining ones.
constexpr std::u32string_view kOnsets = U"ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ";
constexpr std::u32string_view kCodas = U"ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ";
constexpr size_t kSyllableBytes = 3;

constexpr bool is_syllable(char32_t c) { return c >= U'가' && c <= U'힣'; }
constexpr bool is_vowel(char32_t c) { return c >= U'ㅏ' && c <= U'ㅣ'; }
constexpr char32_t onset(char32_t syllable) { return kOnsets[(syllable - U'가') / 588]; }
// 0 if it has none.
constexpr char32_t coda(char32_t syllable) {
  const size_t index = (syllable - U'가') % 28;
  return index == 0 ? 0 : kCodas[index - 1];
}
constexpr char32_t without_coda(char32_t syllable) { return syllable - (syllable - U'가') % 28; }

// A conjoining consonant as it stands alone; any other character as it is.
constexpr char32_t standing_alone(char32_t c) {
  if (c >= 0x1100 && c < 0x1100 + kOnsets.size()) return kOnsets[c - 0x1100];
  return c >= 0x11A8 && c < 0x11A8 + kCodas.size() ? kCodas[c - 0x11A8] : c;
}

}  // namespace termwise::hangul
