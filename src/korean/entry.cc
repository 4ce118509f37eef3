#include "korean/entry.h"

#include "base/strings.h"
#include "text/hangul.h"
#include "text/unicode.h"

namespace termwise::korean {
namespace {

using hangul::kSyllableBytes;

enum Field : uint8_t { kPartOfSpeech = 0, kType = 4, kExpression = 7 };

// From the Sejong tag set.
Tag tag_of(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, Tag>, 10> kPrefixes = {{{"VCP", Tag::kCopula},
                                                                           {"V", Tag::kVerb},
                                                                           {"J", Tag::kParticle},
                                                                           {"E", Tag::kEnding},
                                                                           {"M", Tag::kModifier},
                                                                           {"IC", Tag::kModifier},
                                                                           {"XPN", Tag::kPrefix},
                                                                           {"XR", Tag::kRoot},
                                                                           {"XSN", Tag::kSuffix},
                                                                           {"XS", Tag::kVerbSuffix}}};
  for (const auto& [prefix, tag] : kPrefixes) {
    if (name.starts_with(prefix)) return tag;
  }
  return Tag::kNoun;
}

// The consonants that survive contraction and irregular conjugation.
std::u32string skeleton(std::string_view text) {
  std::u32string kept;
  const auto add = [&](char32_t c, std::u32string_view unstable) {
    if (const size_t i = std::u32string_view(U"ㅋㅊㅌㄶㄻ").find(c); i != std::u32string_view::npos)
      c = U"ㄱㅈㄷㄴㅁ"[i];
    if (c != 0 && !hangul::is_vowel(c) && !contains(unstable, c) && !kept.ends_with(c)) kept += c;
  };
  for (size_t at = 0; at < text.size();) {
    const char32_t c = next_char(text, at);
    if (hangul::is_syllable(c)) add(hangul::onset(c), U"ㅇㄹㅎ");
    add(hangul::is_syllable(c) ? hangul::coda(c) : c, U"ㄷㄹㅂㅅㅎ");
  }
  return kept;
}

bool starts_with_vowel(std::string_view text) {
  return hangul::is_syllable(first_char(text)) && hangul::onset(first_char(text)) == U'ㅇ';
}

// A morpheme starts in the syllable before if it starts with a lone letter, or with a vowel that the surface
// does not have there.
void place(std::vector<Morpheme>& morphemes, std::string_view surface) {
  size_t at = 0;
  for (Morpheme& morpheme : morphemes) {
    const bool fused = !hangul::is_syllable(first_char(morpheme.form)) ||
                       (starts_with_vowel(morpheme.form) && !starts_with_vowel(surface.substr(at)));
    const size_t begin =
        std::min(at - (fused && at > 0 ? kSyllableBytes : 0), surface.size() - kSyllableBytes);
    at = std::min(at + (count_chars(morpheme.form) - (fused ? 1 : 0)) * kSyllableBytes, surface.size());
    morpheme.begin = static_cast<uint8_t>(begin);
    morpheme.end = static_cast<uint8_t>(std::max(at, begin + kSyllableBytes));
  }
  morphemes.back().end = static_cast<uint8_t>(surface.size());
}

}  // namespace

// Lone consonants get one spelling, and so do the endings that follow vowel harmony: 아 and 여 are 어.
Morpheme Entry::keep(std::string_view form, std::string_view tag) {
  const size_t begin = forms_.size();
  for (size_t at = 0; at < form.size();) append_char(forms_, hangul::standing_alone(next_char(form, at)));
  for (const std::string_view variant : {"았", "였", "ㅏㅆ", "ㅓㅆ", "ㅕㅆ", "아", "여", "ㅏ", "ㅓ", "ㅕ"}) {
    if (tag_of(tag) != Tag::kEnding || !std::string_view(forms_).substr(begin).starts_with(variant)) continue;
    forms_.replace(begin, variant.size(), skeleton(variant).empty() ? "어" : "었");
  }
  return {.form = std::string_view(forms_).substr(begin), .tag = tag_of(tag)};
}

Entry::Entry(std::string_view surface, std::string_view features) {
  // The forms must not move.
  forms_.reserve(surface.size() + features.size());
  std::vector<std::string_view> fields = split(features, ",");
  fields.resize(kExpression + 1);
  for (const std::string_view part : split_any(fields[kExpression], "+")) {
    if (const auto items = split_any(part, "/"); items.size() > 1) parts_.push_back(keep(items[0], items[1]));
  }
  if (skeleton(forms_) != skeleton(surface)) parts_.clear();
  if (!parts_.empty()) place(parts_, surface);
  if (fields[kType] == "Inflect" || contains(fields[kPartOfSpeech], '+')) {
    morphemes_.swap(parts_);
  } else {
    morphemes_ = {keep(surface, fields[kPartOfSpeech])};
    place(morphemes_, surface);
  }
}

}  // namespace termwise::korean
