// An underlying morpheme, and its place in the written word.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace termwise::korean {

enum class Tag : uint8_t {
  kForeign,  // a token that is not Hangul
  kNoun,
  kModifier,  // adverbs, determiners and interjections
  kPrefix,
  kRoot,  // 깨끗, which is a word only with 하
  kVerb,  // and adjectives, which conjugate alike
  // The rest lean on what comes before them.
  kSuffix,
  kVerbSuffix,  // 하 in 개최하다
  kCopula,
  kParticle,
  kEnding,
};

constexpr std::string_view name_of(Tag tag) {
  return std::array{"other",  "noun",        "modifier", "prefix",   "root",  "verb",
                    "suffix", "verb-suffix", "copula",   "particle", "ending"}[static_cast<size_t>(tag)];
}

constexpr bool is_dependent(Tag tag) { return tag >= Tag::kSuffix; }
// Particles, endings and the like, which mean nothing by themselves.
constexpr bool is_grammatical(Tag tag) { return tag >= Tag::kVerbSuffix; }
constexpr bool conjugates(Tag tag) {
  return tag == Tag::kVerb || tag == Tag::kVerbSuffix || tag == Tag::kCopula;
}

struct Morpheme {
  std::string_view form;
  // Bytes of the word. Morphemes that have fused share a syllable: 하 and ㄹ both lie in 할.
  uint8_t begin = 0;
  uint8_t end = 0;
  Tag tag = Tag::kNoun;
  bool guessed = false;  // a stem that the lexicon lacks
};

}  // namespace termwise::korean
