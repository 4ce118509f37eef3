// Indexing a corpus, and scoring its frequent patterns.
#include <algorithm>
#include <numeric>
#include <utility>

#include "base/fail.h"
#include "hiero/extractor.h"
#include "hiero/grammar.h"

namespace termwise::hiero {
namespace {

struct SuffixArray {
  std::vector<uint32_t> suffixes;
  std::vector<uint32_t> word_begin;

  SuffixArray(const Bitext& bitext, size_t words) : suffixes(bitext.source.size()), word_begin(words + 1) {
    for (size_t i = 0; i < suffixes.size(); ++i) ++word_begin[bitext.words[i]];
    std::partial_sum(word_begin.begin(), word_begin.end(), word_begin.begin());
    for (size_t i = suffixes.size(); i-- > 0;)
      suffixes[--word_begin[bitext.words[i]]] = static_cast<uint32_t>(i);
    parallel_blocks(words, 8, [&](size_t begin, size_t end) {
      for (size_t word = begin; word < end; ++word) {
        std::ranges::stable_sort(of(word), [&](uint32_t a, uint32_t b) {
          return std::ranges::lexicographical_compare(bitext.words.subspan(a + 1, kMostSymbols - 1),
                                                      bitext.words.subspan(b + 1, kMostSymbols - 1));
        });
      }
    });
  }

  std::span<uint32_t> of(size_t word) {
    return {suffixes.data() + word_begin[word], suffixes.data() + word_begin[word + 1]};
  }
};

struct Table {
  std::vector<StoredPattern> patterns;
  std::vector<Rule> rules;
  std::vector<Symbol> symbols;

  void add(uint64_t key, const RuleSet& set) {
    patterns.push_back({key, static_cast<uint32_t>(rules.size()), set.sizes});
    for (const Rule& rule : set.rules) {
      const std::span<const Symbol> target = rule.target(set.symbols);
      rules.push_back(rule);
      rules.back().first_symbol = static_cast<uint32_t>(symbols.size());
      symbols.append_range(target);
    }
  }
};

// Grows patterns a word at a time for as long as they stay frequent.
class PatternGrowth {
 public:
  PatternGrowth(const Bitext& bitext, size_t words, uint32_t frequent)
      : bitext_(bitext), extractor_(bitext), frequent_(frequent), counts_(words) {}

  void grow(const Pattern& pattern, std::span<const Occurrence> occurrences, Table& table) {
    table.add(pattern.key, extractor_.extract(pattern, occurrences));
    for (const bool gap : {false, true}) {
      if (!pattern.can_extend(gap)) continue;
      // A counting sort by the next word, which leaves out the rare ones.
      seen_.clear();
      longer_.clear();
      for (const Occurrence at : occurrences) {
        extend_right(bitext_, at, gap, [&](WordId word, Occurrence longer) {
          if (counts_[word]++ == 0) seen_.push_back(word);
          longer_.emplace_back(word, longer);
        });
      }
      std::vector<std::pair<WordId, uint32_t>> groups;
      uint32_t size = 0;
      for (const WordId word : seen_) {
        const uint32_t count = std::exchange(counts_[word], 0);
        if (count < frequent_) continue;
        groups.emplace_back(word, count);
        counts_[word] = size + 1;
        size += count;
      }
      std::vector<Occurrence> sorted(size);
      for (const auto& [word, longer] : longer_) {
        if (counts_[word] != 0) sorted[counts_[word]++ - 1] = longer;
      }
      for (const auto& [word, count] : groups) counts_[word] = 0;
      for (size_t begin = 0; const auto& [word, count] : groups) {
        grow(pattern.extended(word, gap), std::span(sorted).subspan(begin, count), table);
        begin += count;
      }
    }
  }

 private:
  Bitext bitext_;
  Extractor extractor_;
  uint32_t frequent_;
  std::vector<uint32_t> counts_;
  std::vector<WordId> seen_;
  std::vector<std::pair<WordId, Occurrence>> longer_;
};

// One table for each frequent first word.
std::vector<Table> score_frequent_patterns(const Bitext& bitext, SuffixArray& index, uint32_t frequent,
                                           const Pattern& root, const Progress& progress) {
  const size_t words = index.word_begin.size() - 1;
  std::vector<WordId> roots;
  for (WordId word = 0; word < words; ++word) {
    if (index.of(word).size() >= frequent) roots.push_back(word);
  }
  std::ranges::stable_sort(roots, std::greater(), [&](WordId word) { return index.of(word).size(); });
  std::vector<Table> tables(roots.size());
  const Pool<PatternGrowth> workers([&] { return std::make_unique<PatternGrowth>(bitext, words, frequent); });
  parallel_queue(roots.size(), progress, [&](size_t i) {
    std::vector<Occurrence> occurrences;
    for (const uint32_t position : index.of(roots[i])) occurrences.push_back({position, 1});
    // In the order of the corpus, memory is read in one direction and samples are spread over the documents.
    std::ranges::sort(occurrences, {}, &Occurrence::begin);
    workers.borrow()->grow(root.extended(roots[i], false), occurrences, tables[i]);
  });
  return tables;
}

}  // namespace

void write_grammar(const Path& path, const Vocabulary& source, const Vocabulary& target, const Bitext& bitext,
                   GrammarLimits limits, GrammarShape shape, const Progress& progress) {
  SuffixArray index(bitext, source.size());
  std::vector<Table> tables =
      score_frequent_patterns(bitext, index, limits.frequent, Pattern::empty(shape), progress);
  ArrayWriter file(path, kGrammarFormat);
  source.write(file);
  target.write(file);
  file.add(bitext.words);
  file.add(bitext.source);
  file.add(bitext.target);
  file.add(std::array{limits});
  file.add(std::array{shape});
  file.add(index.suffixes);
  file.add(index.word_begin);

  size_t symbols = 0;
  size_t patterns = 0;
  for (Table& table : tables) {
    for (Rule& rule : table.rules) rule.first_symbol += static_cast<uint32_t>(symbols);
    file.append(table.symbols);
    symbols += table.symbols.size();
    patterns += table.patterns.size();
  }
  if (symbols > UINT32_MAX)
    fail("{}: the grammar is past the limit of {} symbols", path.string(), UINT32_MAX);
  file.end_array();
  std::vector<StoredPattern> slots(std::bit_ceil(patterns + patterns / 2 + 1));
  for (uint32_t rules = 0; const Table& table : tables) {
    for (StoredPattern pattern : table.patterns) {
      size_t slot = pattern.key;
      while (slots[slot & (slots.size() - 1)].key != 0) ++slot;
      pattern.first_rule += rules;
      slots[slot & (slots.size() - 1)] = pattern;
    }
    file.append(table.rules);
    rules += static_cast<uint32_t>(table.rules.size());
  }
  file.end_array();
  file.add(slots);
  file.commit();
}

}  // namespace termwise::hiero
