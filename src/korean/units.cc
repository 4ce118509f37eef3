#include "korean/units.h"

#include "text/hangul.h"
#include "text/particles.h"

namespace termwise::korean {
namespace {

// One syllable beside a noun mostly makes a new word, as in 배관공, or is a chance piece of a loanword.
constexpr size_t kShortestPart = 2 * hangul::kSyllableBytes;

bool is_attachment(const Morpheme& morpheme, const Language& korean) {
  return is_grammatical(morpheme.tag) || korean.lists("suffixes", morpheme.form);
}

// Whether a unit starts at `next`, when the open one has `size` bytes and ends with `last`.
bool starts_unit(const Morpheme& next, const Morpheme& last, size_t size, const Language& korean) {
  if (next.begin < last.end || next.tag == Tag::kEnding || last.tag == Tag::kPrefix) return false;
  if (is_attachment(next, korean)) return true;
  if (next.tag == Tag::kSuffix) return false;
  if (next.tag == Tag::kVerb || last.tag == Tag::kModifier || last.tag >= Tag::kParticle) return true;
  return size >= kShortestPart && next.form.size() >= kShortestPart;
}

// The lexicon has 배관용, "for piping", as one word, though it still holds 배관.
std::span<const Morpheme> finest(const Word& word, const Language& korean) {
  const std::span<const Morpheme> best = word.analyses[0].morphemes;
  for (const auto& [morphemes, probability] : word.analyses) {
    if (morphemes.size() == best.size() + 1 && morphemes[1].end == best[0].end &&
        morphemes[0].tag == Tag::kNoun && !morphemes[0].guessed &&
        morphemes[0].form.size() >= kShortestPart && korean.lists("loose-suffixes", morphemes[1].form))
      return morphemes;
  }
  return best;
}

}  // namespace

void add_units(const Word& word, const Language& korean, std::vector<Token>& units) {
  if (!word.is_hangul()) return units.push_back(word.token);
  const std::span<const Morpheme> morphemes = finest(word, korean);
  size_t first = 0;
  for (size_t i = 0; i < morphemes.size(); ++i) {
    const Morpheme& morpheme = morphemes[i];
    if (i == 0 || starts_unit(morpheme, morphemes[i - 1], units.back().size(), korean)) {
      const bool attaches = i == 0 ? is_grammatical(morpheme.tag) : is_attachment(morpheme, korean);
      units.push_back({word.place(morpheme), attaches ? TokenKind::kParticle : TokenKind::kWord,
                       conjugates(morpheme.tag)});
      first = i;
    }
    units.back().end = word.place(morpheme).end;
  }
  // The lexicon does not know this noun, and may have taken its particle for a piece of it: 파드가 as
  // 파+드가.
  const Token last = units.back();
  if (last.kind == TokenKind::kWord && !last.conjugated &&
      (first + 1 < morphemes.size() || morphemes[first].guessed)) {
    const std::string_view text = std::string_view(word.readings->text).substr(last.begin - word.token.begin);
    if (const size_t size = trailing_particle(text, korean); size > 0) {
      units.back().end -= size;
      units.push_back({{last.end - size, last.end}, TokenKind::kParticle});
    }
  }
}

}  // namespace termwise::korean
