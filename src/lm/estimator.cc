#include "lm/estimator.h"

#include <cmath>
#include <utility>

#include "base/fail.h"
#include "lm/model_writer.h"
#include "lm/sorter.h"

namespace termwise::lm {
namespace {

constexpr float kLogZero = -99;

struct Counted {
  Reversed words;
  uint64_t count;
};

// p(w | context) = share + backoff * p(w | shorter context)
struct Discounted {
  Reversed words;
  float share;
  float backoff;
};

struct Valued {
  Reversed words;
  float value;
};

struct ByWords {
  template <class Record>
  [[gnu::always_inline]] bool operator()(const Record& a, const Record& b) const {
    const auto two = [](const Reversed& w, size_t i) { return (uint64_t{w[i]} << 32) | w[i + 1]; };
    const auto head = [&](const Reversed& w) {
      return (static_cast<unsigned __int128>(two(w, 0)) << 64) | two(w, 2);
    };
    // As in a long subtraction, the last words decide only by their borrow, so nothing branches.
    return head(a.words) < head(b.words) + (two(a.words, 4) < two(b.words, 4) ? 1 : 0);
  }
};

struct Seen {
  Reversed words;
};

Reversed first_words(Reversed words, size_t count) {
  std::fill(words.begin() + static_cast<ptrdiff_t>(count), words.end(), 0);
  return words;
}

// Moves an n-gram's last word behind its context, so that sorting groups n-grams by context; and back again.
Reversed context_first(Reversed words, size_t order) {
  std::rotate(words.begin(), words.begin() + 1, words.begin() + static_cast<ptrdiff_t>(order));
  return words;
}
Reversed last_word_first(Reversed words, size_t order) {
  const auto end = words.begin() + static_cast<ptrdiff_t>(order);
  std::rotate(words.begin(), end - 1, end);
  return words;
}

}  // namespace

std::array<double, 3> discounts(const std::array<uint64_t, 4>& count_of_counts) {
  constexpr std::array<double, 3> kFallback = {0.5, 1, 1.5};
  const auto n = [&](size_t count) { return static_cast<double>(count_of_counts[count - 1]); };
  if (n(1) == 0 || n(2) == 0 || n(3) == 0) return kFallback;
  std::array<double, 3> result{};
  for (size_t k = 1; k <= 3; ++k) {
    const auto count = static_cast<double>(k);
    result[k - 1] = count - (count + 1) * n(1) / (n(1) + 2 * n(2)) * n(k + 1) / n(k);
    if (result[k - 1] <= 0) return kFallback;
  }
  return result;
}

// At most three sorters are alive at once, the sink's included, and each has a quarter of the memory. The
// spools share the last quarter.
class Estimator::Stages {
 public:
  Stages(size_t order, const Workspace& workspace)
      : order_(order), workspace_(workspace), seen_(workspace.folder, workspace.memory / 4) {
    while (levels_.size() <= order) levels_.push_back({spool<Counted>()});
  }

  void add(Words sentence) {
    // Zeros before <s> make the first n-grams shorter.
    Seen window{{kSentenceBegin}};
    for (size_t i = 0; i <= sentence.size(); ++i) {
      for (size_t k = kHighestOrder - 1; k > 0; --k) window.words[k] = k < order_ ? window.words[k - 1] : 0;
      window.words[0] = i < sentence.size() ? sentence[i] : kSentenceEnd;
      seen_.push(window);
    }
  }

  void estimate(const Vocabulary& vocabulary, NgramSink& sink, const Progress& progress) {
    adjust_counts();
    std::vector<uint64_t> sizes{vocabulary.size()};
    for (size_t n = 2; n <= order_; ++n) sizes.push_back(levels_[n].size);
    sink.begin(vocabulary, sizes);

    std::optional<Spool<Valued>> probabilities = unigrams(vocabulary.size());
    for (size_t n = 1; n <= order_; ++n) {
      progress(static_cast<double>(n) / static_cast<double>(order_ + 1));
      Spool<Valued> backoffs = spool<Valued>();
      Sorter<Discounted, ByWords> longer(workspace_.folder, workspace_.memory / 4);
      if (n < order_) discount(n + 1, longer, backoffs);
      Spool<Valued> next = spool<Valued>();
      sink.begin_order(n);
      for (; !probabilities->empty(); probabilities->pop()) {
        const Valued& ngram = probabilities->front();
        Ngram result{ngram.words, ngram.value > 0 ? std::log10(ngram.value) : kLogZero, 0};
        if (!backoffs.empty() && backoffs.front().words == ngram.words) {
          result.log_backoff = std::log10(backoffs.front().value);
          backoffs.pop();
        }
        sink.add(result);
        for (; !longer.empty() && first_words(longer.front().words, n) == ngram.words; longer.pop()) {
          next.push({longer.front().words, longer.front().share + longer.front().backoff * ngram.value});
        }
      }
      next.rewind();
      probabilities.emplace(std::move(next));
    }
    sink.commit();
  }

 private:
  struct Level {
    Spool<Counted> adjusted;
    uint64_t size = 0;
    std::array<uint64_t, 4> count_of_counts{};
  };

  template <class T>
  Spool<T> spool() const {
    return {workspace_.folder, workspace_.memory / 4 / (order_ + 3)};
  }

  // Below the highest order, an n-gram's count is the number of different words before it, unless it starts
  // with <s>. In suffix order, the n-grams that decide this come together.
  void adjust_counts() {
    seen_.sort();
    if (seen_.empty()) fail("there is no text to estimate a language model from");
    Reversed current{};
    size_t length = 0;
    std::array<uint64_t, kHighestOrder + 1> counts{};
    const auto close_down_to = [&](size_t shared) {
      for (; length > shared; --length) {
        Level& level = levels_[length];
        const uint64_t count = std::exchange(counts[length], 0);
        level.adjusted.push({first_words(current, length), count});
        ++level.size;
        if (count <= 4) ++level.count_of_counts[count - 1];
        ++counts[length - 1];
      }
    };
    for (; !seen_.empty(); seen_.pop()) {
      const Reversed& words = seen_.front().words;
      close_down_to(std::ranges::mismatch(words, current).in1 - words.begin());
      current = words;
      length = std::ranges::find(words, 0) - words.begin();
      ++counts[length];
    }
    close_down_to(0);
    for (Level& level : levels_) level.adjusted.rewind();
  }

  // Calls take(record, share, backoff) for the n-grams of one context, and returns the backoff.
  template <class Take>
  static float discount_context(const std::vector<Counted>& group, const std::array<double, 3>& amounts,
                                const Take& take) {
    const auto amount = [&](const Counted& ngram) { return amounts[std::min<uint64_t>(ngram.count, 3) - 1]; };
    double total = 0;
    double taken = 0;
    for (const Counted& ngram : group) {
      total += static_cast<double>(ngram.count);
      taken += amount(ngram);
    }
    const auto backoff = static_cast<float>(taken / total);
    for (const Counted& ngram : group) {
      take(ngram, static_cast<float>((static_cast<double>(ngram.count) - amount(ngram)) / total), backoff);
    }
    return backoff;
  }

  Spool<Valued> unigrams(WordId words) {
    std::vector<Counted> group;
    for (Spool<Counted>& counts = levels_[1].adjusted; !counts.empty(); counts.pop())
      group.push_back(counts.front());
    std::vector<float> shares(words);
    const float backoff =
        discount_context(group, discounts(levels_[1].count_of_counts),
                         [&](const Counted& ngram, float share, float) { shares[ngram.words[0]] = share; });
    Spool<Valued> result = spool<Valued>();
    for (WordId word = 0; word < words; ++word) {
      result.push(
          {{word}, word == kSentenceBegin ? 0 : shares[word] + backoff / static_cast<float>(words - 1)});
    }
    result.rewind();
    return result;
  }

  // Both results come out in suffix order.
  void discount(size_t n, Sorter<Discounted, ByWords>& ngrams, Spool<Valued>& backoffs) {
    Sorter<Counted, ByWords> by_context(workspace_.folder, workspace_.memory / 4);
    for (Spool<Counted>& counts = levels_[n].adjusted; !counts.empty(); counts.pop()) {
      by_context.push({context_first(counts.front().words, n), counts.front().count});
    }
    by_context.sort();
    const std::array<double, 3> amounts = discounts(levels_[n].count_of_counts);
    for (std::vector<Counted> group; !by_context.empty(); group.clear()) {
      const Reversed context = first_words(by_context.front().words, n - 1);
      for (; !by_context.empty() && first_words(by_context.front().words, n - 1) == context;
           by_context.pop()) {
        group.push_back(by_context.front());
      }
      backoffs.push(
          {context, discount_context(group, amounts, [&](const Counted& ngram, float share, float backoff) {
             ngrams.push({last_word_first(ngram.words, n), share, backoff});
           })});
    }
    ngrams.sort();
    backoffs.rewind();
  }

  size_t order_;
  Workspace workspace_;
  Sorter<Seen, ByWords> seen_;
  std::vector<Level> levels_;  // by order
};

Estimator::Estimator(size_t order, const Workspace& workspace) {
  if (order < kLowestOrder || order > kHighestOrder) {
    fail<UsageError>("a language model's order is from {} to {}, not {}", kLowestOrder, kHighestOrder, order);
  }
  stages_ = std::make_unique<Stages>(order, workspace);
}

Estimator::~Estimator() = default;

void Estimator::add(Words sentence) { stages_->add(sentence); }

void Estimator::estimate(const Vocabulary& vocabulary, NgramSink& sink, const Progress& progress) {
  stages_->estimate(vocabulary, sink, progress);
}

void estimate(const Text& text, size_t order, NgramSink& sink, const Workspace& workspace,
              const Progress& progress) {
  Estimator estimator(order, workspace);
  for (size_t s = 0; s < text.sentences.size(); ++s) estimator.add(text.sentences[s]);
  estimator.estimate(text.vocabulary, sink, progress);
}

void write_model(const Text& text, size_t order, const Path& path, const Workspace& workspace,
                 const Progress& progress) {
  estimate(text, order, *model_writer(path, workspace), workspace, progress);
}

}  // namespace termwise::lm
