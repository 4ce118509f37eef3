// The phrase pairs that are consistent with a word alignment (Koehn, Och and Marcu, 2003).
#pragma once

#include <optional>

#include "mining/aligned_corpus.h"

namespace termwise::mining {

// In tokens, for either side.
constexpr size_t kLongestTermLikePhrase = 4;

// From the first to the last target token that is linked to `source`. Nothing if there is none, or if a token
// between them is linked to one outside `source`.
std::optional<Range> project(std::span<const align::Link> links, Range source);

// In bytes of the pair's two texts.
struct PhrasePair {
  Span source;
  Span target;
};

// The consistent phrase pairs that could be glossary entries: both sides are short, hold no protected token,
// and start and end with a linked content word. Ordered by where the source begins, then by where it ends.
std::vector<PhrasePair> term_like_phrases(const AlignedCorpus& corpus, size_t pair);

}  // namespace termwise::mining
