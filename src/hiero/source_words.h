// Source text as the words that the grammar knows. Korean has morphemes for words, and may have several
// paths.
#pragma once

#include <optional>

#include "korean/morpheme_model.h"
#include "termwise/train.h"
#include "text/tokenizer.h"

namespace termwise::hiero {

struct SourceWord {
  std::string spelling;  // in the models
  Piece piece;           // as it would be copied
  Token token;
  korean::Tag tag = korean::Tag::kForeign;
};

struct SourcePath {
  std::vector<SourceWord> words;
  float score = 0;  // log10 of its posterior probability
};

// The alternatives for one stretch of a sentence, the best first. A lone path has one word.
using Slot = std::vector<SourcePath>;

// Calls visit(from, to, word, score) for the arcs of a slot that starts at node `begin`. Returns its last
// node.
template <class Visit>
uint32_t lay_out(const Slot& slot, uint32_t begin, const Visit& visit) {
  uint32_t end = begin + 1;
  for (const SourcePath& path : slot) end += static_cast<uint32_t>(path.words.size() - 1);
  for (uint32_t last = begin; const SourcePath& path : slot) {
    for (uint32_t from = begin; const SourceWord& word : path.words) {
      const uint32_t to = &word == &path.words.back() ? end : ++last;
      visit(from, to, word, from == begin ? path.score : 0);
      from = to;
    }
  }
  return end;
}

struct MorphemeScheme {
  Segmentation segmentation = Segmentation::kNone;
  korean::Prior prior = korean::Prior::kLexicon;
  bool grouped = true;  // see korean_words.h
};

struct SegmenterFiles {
  Path morphemes;
  MorphemeScheme scheme;
};

class SourceWords {
 public:
  using IsKnown = std::function<bool(std::string_view spelling)>;

  // The language must outlive it. Segmenting needs its analyser.
  explicit SourceWords(const Language& language, const SegmenterFiles& files = {});

  // The most probable path, for training.
  std::vector<SourceWord> best_path(std::string_view text) const;
  // Each of the `fixed` spans, which are in order, is covered by lone paths. An improbable path is kept only
  // if it gets round an unknown word.
  std::vector<Slot> lattice(std::string_view text, std::span<const Token> tokens, std::span<const Span> fixed,
                            const IsKnown& is_known) const;

 private:
  Slot paths_of(const korean::Word& word, const IsKnown* is_known) const;
  std::vector<Slot> slots(std::string_view text, std::span<const Token> tokens, std::span<const Span> fixed,
                          const IsKnown* is_known) const;

  const Language& language_;
  Language plain_;  // without an analyser
  MorphemeScheme scheme_;
  std::optional<korean::MorphemeModel> morphemes_;
};

}  // namespace termwise::hiero
