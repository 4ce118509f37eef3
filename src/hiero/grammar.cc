#include "hiero/grammar.h"

#include <algorithm>
#include <numeric>

namespace termwise::hiero {

GrammarLimits GrammarLimits::for_corpus(size_t words, size_t alignments) {
  const auto frequent = static_cast<uint32_t>(std::max(50 * alignments, words / 100000));
  return {frequent, std::max(static_cast<uint32_t>(500 * alignments), 2 * frequent)};
}

Grammar::Grammar(const Path& path) : file_(path, kGrammarFormat), source_words_(file_), target_words_(file_) {
  bitext_ = {file_.next<WordId>(), file_.next<SourceToken>(), file_.next<TargetToken>()};
  const std::span<const GrammarLimits> limits = file_.next<GrammarLimits>();
  const std::span<const GrammarShape> shape = file_.next<GrammarShape>();
  suffixes_ = file_.next<uint32_t>();
  word_begin_ = file_.next<uint32_t>();
  symbols_ = file_.next<Symbol>();
  rules_ = file_.next<Rule>();
  patterns_ = file_.next<StoredPattern>();
  if (limits.size() != 1 || shape.size() != 1 || shape[0].symbols > kMostSymbols ||
      word_begin_.size() != source_words_.size() + 1 || !std::has_single_bit(patterns_.size())) {
    file_.fail_damaged();
  }
  limits_ = limits[0];
  shape_ = shape[0];
}

std::optional<RuleSet> Grammar::stored(uint64_t key) const {
  for (size_t slot = key;; ++slot) {
    const StoredPattern& pattern = patterns_[slot & (patterns_.size() - 1)];
    if (pattern.key == 0) return std::nullopt;
    if (pattern.key != key) continue;
    const size_t count = std::reduce(pattern.sizes.begin(), pattern.sizes.end(), size_t{0});
    return RuleSet{rules_.subspan(pattern.first_rule, count), pattern.sizes, symbols_.data()};
  }
}

WordId Grammar::usual_translation(WordId word) const {
  constexpr size_t kSamples = 50;
  HashMap<WordId, int> votes{{kUnknownWord, 0}};
  WordId best = kUnknownWord;
  for (size_t i = 0; i < count(word); i += count(word) / kSamples + 1) {
    const SourceToken& token = bitext_.source[suffixes_[word_begin_[word] + i]];
    if (token.links == 0) continue;
    const WordId linked = bitext_.target[token.links_end() - 1].word;
    if (const int count = ++votes[linked]; count > votes[best]) best = linked;
  }
  return best;
}

std::span<const uint32_t> Grammar::positions_of(Words run) const {
  std::span<const uint32_t> positions = suffixes_.subspan(word_begin_[run[0]], count(run[0]));
  for (size_t i = 1; i < run.size(); ++i) {
    positions =
        std::ranges::equal_range(positions, run[i], {}, [&](uint32_t at) { return bitext_.words[at + i]; });
  }
  return positions;
}

void Grammar::search(const Pattern& pattern, std::vector<Occurrence>& found) const {
  constexpr size_t kWindow = std::bit_ceil(kLongestSpan);
  constexpr size_t kAhead = 8;
  std::span<const uint32_t> anchor;
  size_t first = 0;
  size_t last = 0;
  for (size_t begin = 0, end = 1; end <= pattern.size; ++end) {
    if (end < pattern.size && !pattern.gap_before(end)) continue;
    const std::span<const uint32_t> positions =
        positions_of(Words(pattern.words).subspan(begin, end - begin));
    if (begin == 0 || positions.size() < anchor.size())
      std::tie(anchor, first, last) = std::tuple(positions, begin, end);
    begin = end;
  }
  found.clear();
  if (anchor.size() > limits_.anchor) return;
  // Matches the words before the anchor, and then those after it.
  const auto grow = [&](const auto& self, Occurrence at, size_t begin, size_t end) -> void {
    if (begin > 0) {
      extend_left(bitext_, at, pattern.words[begin - 1], pattern.gap_before(begin),
                  [&](Occurrence longer) { self(self, longer, begin - 1, end); });
    } else if (end < pattern.size) {
      extend_right(bitext_, at, pattern.gap_before(end), [&](WordId word, Occurrence longer) {
        if (word == pattern.words[end]) self(self, longer, begin, end + 1);
      });
    } else {
      found.push_back(at);
    }
  };
  // Most places lack the pattern's outer words altogether, and that can be seen without a branch for each
  // word.
  const auto is_near = [&](WordId word, size_t begin) {
    if (begin >= bitext_.words.size() || bitext_.words.size() - begin < kWindow) return true;
    uint32_t count = 0;
#pragma GCC unroll 1
    for (size_t i = 0; i < kWindow; ++i) count += bitext_.words[begin + i] == word ? 1 : 0;
    return count > 0;
  };
  for (size_t i = 0; i < anchor.size(); ++i) {
    __builtin_prefetch(&bitext_.words[anchor[std::min(i + kAhead, anchor.size() - 1)]]);
    const size_t position = anchor[i];
    if ((first == 0 || is_near(pattern.words[0], position - kWindow)) &&
        (last == pattern.size || is_near(pattern.words[pattern.size - 1], position)))
      grow(grow, {anchor[i], (1U << (last - first)) - 1}, first, last);
  }
}

}  // namespace termwise::hiero
