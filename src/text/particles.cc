#include "text/particles.h"

#include <fmt/format.h>

#include "base/strings.h"
#include "text/hangul.h"
#include "text/unicode.h"

namespace termwise {
namespace {

enum class Coda : uint8_t { kNone, kRieul, kOther, kUnknown };

// The last sound of a word. Digits and acronyms are read by their Korean names.
Coda coda_of(std::string_view word) {
  const char32_t c = last_char(word);
  if (hangul::is_syllable(c))
    return hangul::coda(c) == 0 ? Coda::kNone : hangul::coda(c) == U'ㄹ' ? Coda::kRieul : Coda::kOther;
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

// The size of the particle's form at the start of `text`, or of both its forms; 0 if neither is there.
size_t size_at_start(std::string_view text, const Particle& particle) {
  const auto [closed, open] = particle;
  const std::string_view extra =
      closed.ends_with(open) ? closed.substr(0, closed.size() - open.size()) : closed;
  for (const std::string& both :
       !contains(first_chars(text, 4), '(')
           ? std::vector<std::string>()
           : std::vector{fmt::format("{}({})", closed, open), fmt::format("{}({})", open, closed),
                         fmt::format("({}){}", extra, open)}) {
    if (text.starts_with(both)) return both.size();
  }
  return text.starts_with(closed) ? closed.size() : text.starts_with(open) ? open.size() : 0;
}

// Whether the word ends here, or after one more particle.
bool only_particles(std::string_view rest, const Language& language) {
  size_t end = 0;
  while (hangul::is_syllable(first_char(rest.substr(end)))) end += hangul::kSyllableBytes;
  return end == 0 || is_particle(rest.substr(0, end), language);
}

}  // namespace

bool is_particle(std::string_view word, const Language& language) {
  return std::ranges::any_of(language.list("particles"),
                             [&](const std::string& entry) { return Particle(entry).has_form(word); });
}

size_t trailing_particle(std::string_view word, const Language& language) {
  size_t longest = 0;
  for (const char* key : {"particles", "predicates"}) {
    for (const std::string& entry : language.list(key)) {
      const Particle particle(entry);
      for (const std::string_view form : {particle.after_consonant, particle.after_vowel}) {
        if (form.size() > longest && form.size() < word.size() && word.ends_with(form) &&
            particle.after(coda_of(word.substr(0, word.size() - form.size()))) == form) {
          longest = form.size();
        }
      }
    }
  }
  return longest;
}

Agreement agreeing_particle(std::string_view word, std::string_view rest, const Language& language) {
  Agreement best;
  const Coda coda = coda_of(word);
  if (coda == Coda::kUnknown || !(hangul::is_syllable(first_char(rest)) || rest.starts_with('(')))
    return best;
  for (const bool is_copula : {false, true}) {
    for (const std::string& entry : language.list(is_copula ? "copulas" : "particles")) {
      const size_t size = size_at_start(rest, Particle(entry));
      if (size > best.size && (is_copula || only_particles(rest.substr(size), language)))
        best = {size, Particle(entry).after(coda)};
    }
  }
  return best;
}

}  // namespace termwise
