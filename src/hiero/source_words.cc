#include "hiero/source_words.h"

#include <algorithm>
#include <cmath>

#include "base/strings.h"
#include "hiero/korean_words.h"
#include "hiero/model_words.h"
#include "text/hangul.h"

namespace termwise::hiero {
namespace {

// A path below this posterior hardly ever wins, and costs as much time as any other.
constexpr float kLeastPosterior = 1e-3F;

// How a token touches Hangul is Korean's own habit, and must not be copied with it. Only brackets and the
// like keep their marks.
std::vector<Piece> pieces_of(std::string_view text, std::span<const Token> tokens,
                             const std::vector<bool>& dependent) {
  std::vector<Piece> pieces = to_pieces(text, tokens);
  for (size_t i = 1; i < tokens.size(); ++i) {
    const bool closes = tokens[i - 1].kind != TokenKind::kPunctuation || dependent[i] ||
                        contains(std::string_view(".,:;!?)]"), pieces[i - 1].text[0]);
    const bool before_hangul = hangul::is_syllable(first_char(pieces[i].text)) && closes;
    const bool after_hangul = hangul::is_syllable(last_char(pieces[i - 1].text)) &&
                              (tokens[i].kind == TokenKind::kWord || tokens[i].kind == TokenKind::kNumber);
    if (before_hangul || after_hangul) pieces[i - 1].joins_right = pieces[i].joins_left = false;
  }
  return pieces;
}

// What all the paths start and end with needs no branch.
void add_factored(Slot slot, std::vector<Slot>& slots) {
  const auto share = [&](const auto& pick) {
    return !slot[0].words.empty() && std::ranges::all_of(slot, [&](const SourcePath& path) {
      return (slot.size() == 1 || path.words.size() > 1) && pick(path).spelling == pick(slot[0]).spelling;
    });
  };
  while (share([](const SourcePath& path) -> auto& { return path.words.front(); })) {
    slots.push_back({{{std::move(slot[0].words.front())}}});
    for (SourcePath& path : slot) path.words.erase(path.words.begin());
  }
  if (slot.size() == 1) return;
  const auto branching = std::ssize(slots);
  while (share([](const SourcePath& path) -> auto& { return path.words.back(); })) {
    slots.insert(slots.begin() + branching, Slot{{{std::move(slot[0].words.back())}}});
    for (SourcePath& path : slot) path.words.pop_back();
  }
  slots.insert(slots.begin() + branching, std::move(slot));
}

}  // namespace

SourceWords::SourceWords(const Language& language, const SegmenterFiles& files)
    : language_(language), plain_(language.tag()), scheme_(files.scheme) {
  if (scheme_.segmentation != Segmentation::kNone) morphemes_.emplace(files.morphemes, scheme_.prior);
}

Slot SourceWords::paths_of(const korean::Word& word, const IsKnown* is_known) const {
  Slot slot;
  for (bool stuck = true; const korean::Analysis& analysis : word.analyses) {
    const bool probable = slot.empty() || analysis.probability >= kLeastPosterior;
    if (!probable && !stuck) break;
    SourcePath path{
        scheme_.grouped ? grouped_morphemes(word, analysis, language_) : plain_morphemes(word, analysis),
        std::log10(std::max(analysis.probability, kLeastPosterior / 10))};
    if (is_known == nullptr) return {std::move(path)};
    const bool known = std::ranges::all_of(path.words, *is_known, &SourceWord::spelling);
    if (probable || known) slot.push_back(std::move(path));
    stuck = stuck && !known;
  }
  return slot;
}

// Without `is_known`, there are only lone paths.
std::vector<Slot> SourceWords::slots(std::string_view text, std::span<const Token> tokens,
                                     std::span<const Span> fixed, const IsKnown* is_known) const {
  std::vector<size_t> cuts;
  for (const Span span : fixed) cuts.insert(cuts.end(), {span.begin, span.end});
  std::vector<korean::Word> words;
  std::vector<Token> whole;
  if (morphemes_) {
    words = korean::analyser_of(language_)->analyse(text, tokens, cuts);
    morphemes_->weigh(words);
    for (const korean::Word& word : words) whole.push_back(word.token);
  } else {
    whole = korean::whole_words(text, tokens, cuts);
  }
  std::vector<bool> dependent(whole.size());
  for (size_t i = 0; i < words.size(); ++i)
    dependent[i] = korean::is_dependent(words[i].analyses[0].morphemes[0].tag);
  std::vector<Piece> pieces = pieces_of(text, whole, dependent);
  std::vector<Slot> slots;
  slots.reserve(whole.size());
  for (size_t i = 0; i < whole.size(); ++i) {
    while (!fixed.empty() && fixed[0].end <= whole[i].begin) fixed = fixed.subspan(1);
    if (morphemes_ && words[i].is_hangul()) {
      const bool is_fixed = !fixed.empty() && fixed[0].overlaps(whole[i]);
      add_factored(paths_of(words[i], is_fixed ? nullptr : is_known), slots);
    } else {
      std::string spelling = source_word(pieces[i], whole[i].kind, language_);
      slots.emplace_back(1).back().words.push_back({std::move(spelling), std::move(pieces[i]), whole[i]});
    }
  }
  return slots;
}

std::vector<SourceWord> SourceWords::best_path(std::string_view text) const {
  std::vector<SourceWord> words;
  for (Slot& slot : slots(text, tokenize(text, plain_), {}, nullptr))
    words.push_back(std::move(slot[0].words[0]));
  return words;
}

std::vector<Slot> SourceWords::lattice(std::string_view text, std::span<const Token> tokens,
                                       std::span<const Span> fixed, const IsKnown& is_known) const {
  return slots(text, tokens, fixed, scheme_.segmentation == Segmentation::kLattice ? &is_known : nullptr);
}

}  // namespace termwise::hiero
