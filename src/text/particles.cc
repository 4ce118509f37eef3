#include "text/particles.h"

#include "base/strings.h"
#include "text/unicode.h"

namespace termwise {
namespace {

enum class Coda : uint8_t { kNone, kRieul, kOther, kUnknown };

// The last sound of a word. Digits and acronyms are read by their Korean names.
Coda coda_of(std::string_view word) {
  const char32_t c = last_char(word);
  if (c >= U'가' && c <= U'힣') {
    const char32_t last_jamo = (c - U'가') % 28;
    return last_jamo == 0 ? Coda::kNone : last_jamo == 8 ? Coda::kRieul : Coda::kOther;
  }
  if (c >= 0x80 || !is_ascii_alnum(static_cast<char>(c))) return Coda::kUnknown;
  if (contains(std::u32string_view(U"178LRl"), c)) return Coda::kRieul;
  if (contains(std::u32string_view(U"036MNmn"), c) || word.ends_with("ng")) return Coda::kOther;
  return contains(std::u32string_view(U"bcgkpt"), c) ? Coda::kUnknown : Coda::kNone;
}

struct Particle {
  std::string_view after_consonant;
  std::string_view after_vowel;

  explicit Particle(std::string_view entry)
      : after_consonant(entry.substr(0, entry.find('/'))), after_vowel(entry.substr(entry.find('/') + 1)) {}

  bool has_form(std::string_view word) const { return word == after_consonant || word == after_vowel; }
  std::string_view after(Coda coda) const {
    // ㄹ counts as a vowel before (으)로.
    const bool as_vowel = coda == Coda::kNone || (coda == Coda::kRieul && after_consonant.starts_with("으"));
    return as_vowel ? after_vowel : after_consonant;
  }
};

}  // namespace

bool is_particle(std::string_view word, const Language& language) {
  return std::ranges::any_of(language.list("particles"),
                             [&](const std::string& entry) { return Particle(entry).has_form(word); });
}

size_t trailing_particle(std::string_view word, const Language& language) {
  size_t longest = 0;
  for (const std::string& entry : language.list("particles")) {
    const Particle particle(entry);
    for (const std::string_view form : {particle.after_consonant, particle.after_vowel}) {
      if (form.size() > longest && form.size() < word.size() && word.ends_with(form) &&
          particle.after(coda_of(word.substr(0, word.size() - form.size()))) == form) {
        longest = form.size();
      }
    }
  }
  return longest;
}

std::string_view agreeing_particle(std::string_view word, std::string_view particle,
                                   const Language& language) {
  const Coda coda = coda_of(word);
  for (const std::string& entry : language.list("particles")) {
    if (coda != Coda::kUnknown && Particle(entry).has_form(particle)) return Particle(entry).after(coda);
  }
  return particle;
}

}  // namespace termwise
