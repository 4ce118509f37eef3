// Parallel text with its tokens and their word links, from which phrases and terms are read.
#pragma once

#include "align/links.h"
#include "base/parallel.h"
#include "base/vocabulary.h"
#include "formats/corpus.h"

namespace termwise::mining {

// In tokens, for either side. A longer pair keeps its place, but has neither tokens nor links.
constexpr size_t kLongestAlignedPair = 250;

// The tokens from `begin` up to `end`.
struct Range {
  uint16_t begin = 0;
  uint16_t end = 0;

  size_t size() const { return end - begin; }
  bool holds(size_t position) const { return position >= begin && position < end; }
  bool operator==(const Range&) const = default;
};

inline Range range_of(size_t begin, size_t end) {
  return {static_cast<uint16_t>(begin), static_cast<uint16_t>(end)};
}

// One language of a corpus.
class Side {
 public:
  // `member` is the side of each pair that this is.
  Side(std::span<const SegmentPair> pairs, std::string SegmentPair::* member)
      : pairs_(pairs), member_(member) {}

  size_t size() const { return pairs_.size(); }
  std::string_view text(size_t pair) const { return pairs_[pair].*member_; }
  size_t length(size_t pair) const { return places_[pair].size(); }
  Token token(size_t pair, size_t position) const;
  Span span(size_t pair, Range range) const {
    return {places_[pair][range.begin].begin, places_[pair][range.end - 1].end};
  }
  std::string_view text(size_t pair, Range range) const { return span(pair, range).in(text(pair)); }
  // In their own case. A protected token is the name of its class.
  const Text& words() const { return words_; }
  WordId id(size_t pair, size_t position) const { return words_.sentences[pair][position]; }
  Words ids(size_t pair, Range range) const {
    return words_.sentences[pair].subspan(range.begin, range.size());
  }
  const std::string& word(size_t pair, size_t position) const {
    return words_.vocabulary[id(pair, position)];
  }
  // Not punctuation, a particle, a protected token or a function word.
  bool is_content(size_t pair, size_t position) const {
    return places_[pair][position].kind == TokenKind::kWord && !is_function_word_[id(pair, position)];
  }

 private:
  friend class AlignedCorpus;

  struct Place {
    uint32_t begin : 27;
    TokenKind kind : 5;
    uint32_t end : 27;
    bool conjugated : 1;
  };
  static_assert(sizeof(Place) == 8);

  void add(std::span<const Token> tokens);
  void find_function_words(const Language& language);

  std::span<const SegmentPair> pairs_;
  std::string SegmentPair::* member_;
  Rows<Place> places_;
  Text words_;
  std::vector<bool> is_function_word_;
};

class AlignedCorpus {
 public:
  // The pairs are in NFC, and must outlive this. Korean is divided at its particles if it has been through
  // korean::analysed(). The result does not depend on the number of threads.
  AlignedCorpus(std::span<const SegmentPair> pairs, const LanguagePair& languages,
                const Progress& progress = no_progress);

  size_t size() const { return source_.size(); }
  const Side& source() const { return source_; }
  const Side& target() const { return target_; }
  // Sorted. A protected token is linked to its copy, or to nothing.
  std::span<const align::Link> links(size_t pair) const { return links_[pair]; }

 private:
  Side source_;
  Side target_;
  Rows<align::Link> links_;
};

}  // namespace termwise::mining
