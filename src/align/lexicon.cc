#include "align/lexicon.h"

#include <cmath>
#include <utility>

#include "base/parallel.h"

namespace termwise::align {
namespace {

// Leaving smaller posteriors out of the counts spares most of the scattered writes.
constexpr float kLeastCount = 1e-4F;
constexpr float kLeastProbability = 1e-9F;
constexpr size_t kWordsPerTask = 16;

// exp(digamma(x)), by the recurrence and the asymptotic series.
float exp_digamma(float x) {
  float shift = 0;
  while (x < 3) shift -= 1 / x++;
  x -= 0.5F;
  return (x + 1 / (24 * x)) * (shift < 0 ? std::exp(std::max(shift, -30.0F)) : 1);
}

void note(Counts& counts, size_t pair, float forward, float backward) {
  if (forward + backward < kLeastCount) return;
  counts.shards[pair / 64 % Counts::kShards].push_back({static_cast<uint32_t>(pair), {forward, backward}});
}

}  // namespace

Lexicon::Lexicon(const Text& source, const Text& target) : source_(source), target_(target), first_cell_{0} {
  for (size_t s = 0; s < source.sentences.size(); ++s) {
    first_cell_.push_back(first_cell_.back() + source.sentences[s].size() * target.sentences[s].size());
  }
  number_pairs();
  first_unlinked_[kBackward] = target_of_pair_.size();
  first_unlinked_[kForward] = first_unlinked_[kBackward] + source.vocabulary.size();
  probabilities_.assign(first_unlinked_[kForward] + target.vocabulary.size(), {1, 1});
  counts_.resize(probabilities_.size());
}

// Going through the occurrences of one source word at a time takes a plain array where a hash table would be.
void Lexicon::number_pairs() {
  struct Occurrence {
    uint32_t sentence;
    uint32_t position;
  };
  const size_t words = source_.vocabulary.size();
  std::vector<std::vector<Occurrence>> occurrences(words);
  for (uint32_t s = 0; s < source_.sentences.size(); ++s) {
    uint32_t position = 0;
    for (const WordId word : source_.sentences[s]) occurrences[word].push_back({s, position++});
  }
  pair_of_cell_.resize(first_cell_.back());
  std::vector<std::vector<WordId>> partners(words);
  const Pool<std::vector<uint32_t>> scratch;
  parallel_blocks(words, kWordsPerTask, [&](size_t begin, size_t end) {
    const auto rank = scratch.borrow();  // one more than a target word's place in the row, or 0
    rank->resize(target_.vocabulary.size());
    for (size_t word = begin; word < end; ++word) {
      for (const auto [sentence, position] : occurrences[word]) {
        const Words outputs = target_.sentences[sentence];
        uint32_t* cell = pair_of_cell_.data() + first_cell_[sentence] + position * outputs.size();
        for (const WordId output : outputs) {
          if ((*rank)[output] == 0) {
            partners[word].push_back(output);
            (*rank)[output] = static_cast<uint32_t>(partners[word].size());
          }
          *cell++ = (*rank)[output] - 1;
        }
      }
      for (const WordId output : partners[word]) (*rank)[output] = 0;
    }
  });
  for (const std::vector<WordId>& row : partners) {
    row_begin_.push_back(target_of_pair_.size());
    target_of_pair_.append_range(row);
  }
  row_begin_.push_back(target_of_pair_.size());
  parallel_blocks(source_.sentences.size(), 1024, [&](size_t begin, size_t end) {
    uint32_t* cell = pair_of_cell_.data() + first_cell_[begin];
    for (size_t s = begin; s < end; ++s) {
      const size_t outputs = target_.sentences[s].size();
      for (const WordId word : source_.sentences[s]) {
        for (size_t j = 0; j < outputs; ++j) *cell++ += static_cast<uint32_t>(row_begin_[word]);
      }
    }
  });
}

void Lexicon::load(size_t sentence, Trellises& trellises) const {
  const Words source = source_.sentences[sentence];
  const Words target = target_.sentences[sentence];
  auto& [forward, backward] = trellises;
  forward.reset(source, target.size());
  backward.reset(target, source.size());
  const uint32_t* cell = pair_of_cell_.data() + first_cell_[sentence];
  for (size_t i = 0; i < source.size(); ++i) {
    for (size_t j = 0; j < target.size(); ++j) {
      const std::array<float, 2> probability = probabilities_[*cell++];
      forward.row(j)[i] = probability[kForward];
      backward.row(i)[j] = probability[kBackward];
    }
    backward.unlinked[i] = probabilities_[first_unlinked_[kBackward] + source[i]][kBackward];
  }
  for (size_t j = 0; j < target.size(); ++j) {
    forward.unlinked[j] = probabilities_[first_unlinked_[kForward] + target[j]][kForward];
  }
  // The next pair's probabilities arrive from memory while this one is worked on.
  const size_t next_end = first_cell_[std::min(sentence + 2, first_cell_.size() - 1)];
  for (; cell < pair_of_cell_.data() + next_end; ++cell) __builtin_prefetch(&probabilities_[*cell], 0, 2);
}

void Lexicon::collect(size_t sentence, const Trellises& trellises, Counts& counts) const {
  const auto& [forward, backward] = trellises;
  const uint32_t* cell = pair_of_cell_.data() + first_cell_[sentence];
  for (size_t i = 0; i < backward.outputs; ++i) {
    for (size_t j = 0; j < forward.outputs; ++j) note(counts, *cell++, forward.row(j)[i], backward.row(i)[j]);
    note(counts, first_unlinked_[kBackward] + forward.states[i], 0, backward.unlinked[i]);
  }
  for (size_t j = 0; j < forward.outputs; ++j) {
    note(counts, first_unlinked_[kForward] + backward.states[j], forward.unlinked[j], 0);
  }
}

void Lexicon::add(std::span<Counts> batches) {
  parallel_for(Counts::kShards, [&](size_t shard) {
    for (Counts& batch : batches) {
      for (const auto& [pair, count] : batch.shards[shard]) {
        counts_[pair][kForward] += count[kForward];
        counts_[pair][kBackward] += count[kBackward];
      }
      batch.shards[shard].clear();
    }
  });
}

void Lexicon::update(float sparsity) {
  const size_t words = source_.vocabulary.size();
  const auto weigh = [&](double count) {
    return sparsity > 0 ? exp_digamma(static_cast<float>(count)) : static_cast<float>(count);
  };
  const auto estimate = [&](size_t pair, Direction direction, double weighed_total) {
    const double count = std::exchange(counts_[pair][direction], 0) + sparsity;
    probabilities_[pair][direction] =
        std::max(weigh(count) / static_cast<float>(weighed_total), kLeastProbability);
  };

  std::vector<double> source_totals(words);
  std::vector<double> target_totals(target_.vocabulary.size());
  for (WordId word = 0; word < words; ++word) {
    for (size_t pair = row_begin_[word]; pair < row_begin_[word + 1]; ++pair) {
      source_totals[word] += counts_[pair][kForward] + sparsity;
      target_totals[target_of_pair_[pair]] += counts_[pair][kBackward] + sparsity;
    }
  }
  for (std::vector<double>* totals : {&source_totals, &target_totals}) {
    for (double& total : *totals) total = weigh(total + kLeastCount);
  }
  parallel_blocks(words, kWordsPerTask, [&](size_t begin, size_t end) {
    for (size_t word = begin; word < end; ++word) {
      for (size_t pair = row_begin_[word]; pair < row_begin_[word + 1]; ++pair) {
        estimate(pair, kForward, source_totals[word]);
        estimate(pair, kBackward, target_totals[target_of_pair_[pair]]);
      }
    }
  });
  for (const Direction direction : {kForward, kBackward}) {
    const size_t begin = first_unlinked_[direction];
    const size_t end = direction == kForward ? counts_.size() : first_unlinked_[kForward];
    double total = kLeastCount;
    for (size_t pair = begin; pair < end; ++pair) total += counts_[pair][direction] + sparsity;
    for (size_t pair = begin; pair < end; ++pair) estimate(pair, direction, weigh(total));
  }
}

}  // namespace termwise::align
