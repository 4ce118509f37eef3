#include "hiero/bitext.h"

#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "base/parallel.h"

namespace termwise::hiero {
namespace {

using align::Link;

// How often each pair of words is linked. kUnknownWord stands for no word.
class LinkCounts {
 public:
  LinkCounts(const Text& source, const Text& target, std::span<const Rows<Link>> alignments)
      : totals_{std::vector<uint32_t>(source.vocabulary.size()),
                std::vector<uint32_t>(target.vocabulary.size())} {
    std::vector<bool> linked;
    for (size_t copy = 0; copy < source.sentences.size() * alignments.size(); ++copy) {
      const size_t s = copy / alignments.size();
      const Words from = source.sentences[s];
      const Words to = target.sentences[s];
      linked.assign(from.size() + to.size(), false);
      for (const Link link : alignments[copy % alignments.size()][s]) {
        add(from[link.source], to[link.target]);
        linked[link.source] = linked[from.size() + link.target] = true;
      }
      for (size_t i = 0; i < linked.size(); ++i) {
        if (!linked[i]) i < from.size() ? add(from[i], kUnknownWord) : add(kUnknownWord, to[i - from.size()]);
      }
    }
  }

  float target_given_source(WordId from, WordId to) const {
    return count(from, to) / static_cast<float>(totals_[0][from]);
  }
  float source_given_target(WordId from, WordId to) const {
    return count(from, to) / static_cast<float>(totals_[1][to]);
  }

 private:
  static uint64_t key(WordId from, WordId to) { return (uint64_t{from} << 32) | to; }
  float count(WordId from, WordId to) const { return static_cast<float>(counts_.at(key(from, to))); }
  void add(WordId from, WordId to) {
    ++counts_[key(from, to)];
    ++totals_[0][from];
    ++totals_[1][to];
  }

  HashMap<uint64_t, uint32_t> counts_;
  std::array<std::vector<uint32_t>, 2> totals_;
};

// The positions that a word is linked to, and the sum of their translation probabilities.
struct Reach {
  size_t begin = SIZE_MAX;
  size_t end = 0;
  float probability = 0;
  float links = 0;

  void cover(size_t from, size_t to) {
    begin = std::min(begin, from);
    end = std::max(end, to);
  }
  void link(size_t position, float likelihood) {
    cover(position, position + 1);
    probability += likelihood;
    ++links;
  }
};

// Phrase pairs are tight: on both sides, the words at their edges are linked.
uint16_t phrases_from(size_t begin, std::span<const Reach> source, std::span<const Reach> target) {
  uint16_t phrases = 0;
  Reach image;
  for (size_t end = begin + 1;
       source[begin].links > 0 && end <= std::min(source.size(), begin + kLongestSpan); ++end) {
    if (source[end - 1].links == 0) continue;
    image.cover(source[end - 1].begin, source[end - 1].end);
    if (image.end - image.begin > kLongestSpan) break;
    const auto stays_inside = [&](const Reach& word) {
      return word.links == 0 || (word.begin >= begin && word.end <= end);
    };
    if (std::ranges::all_of(target.subspan(image.begin, image.end - image.begin), stays_inside)) {
      phrases |= 1 << (end - begin - 1);
    }
  }
  return phrases;
}

struct PairWriter {
  const LinkCounts& counts;
  const std::vector<bool>& barred;
  bool markers;
  BitextArrays& bitext;

  void write(Words from, Words to, std::span<const Link> links, size_t source_start,
             size_t target_start) const {
    std::vector<Reach> from_reach(from.size() + 2);
    std::vector<Reach> to_reach(to.size() + 2);
    std::vector<std::pair<size_t, size_t>> marked;
    if (markers) marked = {{0, 0}, {from.size() + 1, to.size() + 1}};
    for (const Link link : links) marked.emplace_back(link.source + 1, link.target + 1);
    const auto word = [](Words words, size_t i) {
      return i == 0 ? kSentenceBegin : i > words.size() ? kSentenceEnd : words[i - 1];
    };
    for (const auto& [i, j] : marked) {
      const bool is_marker = word(from, i) < kFirstWord;
      from_reach[i].link(j, is_marker ? 1 : counts.source_given_target(word(from, i), word(to, j)));
      to_reach[j].link(i, is_marker ? 1 : counts.target_given_source(word(from, i), word(to, j)));
    }
    for (size_t j = 0; j < to_reach.size(); ++j) {
      Reach& reach = to_reach[j];
      const WordId id = word(to, j);
      const float weight = reach.links > 0   ? reach.probability / reach.links
                           : id < kFirstWord ? 1
                                             : counts.target_given_source(kUnknownWord, id);
      bitext.target[target_start + j] = {id, std::log10(weight)};
      // A link to beyond the sentence keeps the word out of every phrase.
      if (barred[id]) reach.link(from_reach.size(), 0);
    }
    SourceToken* tokens = &bitext.source[source_start];
    for (size_t i = 0; i < from_reach.size(); ++i) {
      const Reach& reach = from_reach[i];
      const WordId id = bitext.words[source_start + i] = word(from, i);
      const float weight = reach.links > 0   ? reach.probability / reach.links
                           : id < kFirstWord ? 1
                                             : counts.source_given_target(id, kUnknownWord);
      tokens[i] = {static_cast<uint32_t>(target_start + std::min(reach.begin, reach.end)), 0,
                   phrases_from(i, from_reach, to_reach), std::log10(weight)};
    }
    for (const auto& [i, j] : marked) {
      if (j - from_reach[i].begin < kLongestSpan) tokens[i].links |= 1 << (j - from_reach[i].begin);
    }
  }
};

}  // namespace

BitextArrays make_bitext(const Text& source, const Text& target, std::span<const Rows<Link>> alignments,
                         const std::vector<bool>& barred, bool markers) {
  const size_t pairs = source.sentences.size();
  const auto start = [&](const Text& text, size_t s) {
    return (text.sentences.offset(s) + 2 * s) * alignments.size();
  };
  if (std::max(start(source, pairs), start(target, pairs)) > INT32_MAX ||
      target.vocabulary.size() > kMostTargetWords) {
    fail("the corpus is past the limit of {} words, or {} different words, on one side",
         INT32_MAX / alignments.size(), kMostTargetWords);
  }
  const LinkCounts counts(source, target, alignments);
  BitextArrays bitext;
  bitext.words.resize(start(source, pairs) + kLongestSpan);
  bitext.source.resize(start(source, pairs));
  bitext.target.resize(start(target, pairs));
  const PairWriter writer{counts, barred, markers, bitext};
  parallel_blocks(pairs, 256, [&](size_t first, size_t last) {
    for (size_t s = first; s < last; ++s) {
      const Words from = source.sentences[s];
      const Words to = target.sentences[s];
      // The order turns from pair to pair, so that evenly spaced samples meet every alignment.
      for (size_t copy = 0; copy < alignments.size(); ++copy) {
        writer.write(from, to, alignments[(s + copy) % alignments.size()][s],
                     start(source, s) + copy * (from.size() + 2), start(target, s) + copy * (to.size() + 2));
      }
    }
  });
  return bitext;
}

}  // namespace termwise::hiero
