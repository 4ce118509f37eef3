#include "lm/mixture.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace termwise::lm {
namespace {

constexpr int kMostIterations = 1000;
constexpr double kLeastChange = 1e-6;
// Keeps logarithms finite where a weight has gone to nothing or rounding has eaten a remainder.
constexpr double kLeastShare = 1e-9;

}  // namespace

Mixture::Mixture(std::span<const Model> models)
    : models_(models),
      weights_(models.size(), 1 / static_cast<double>(models.size())),
      own_ids_(models.size()),
      shared_ids_(models.size()) {
  for (size_t m = 0; m < models.size(); ++m) {
    const Vocabulary& words = models[m].vocabulary();
    for (WordId id = 0; id < words.size(); ++id) shared_ids_[m].push_back(vocabulary_.add(words[id]));
  }
  for (size_t m = 0; m < models.size(); ++m) {
    for (WordId id = 0; id < vocabulary_.size(); ++id)
      own_ids_[m].push_back(models[m].vocabulary().find(vocabulary_[id]));
  }
}

Reversed Mixture::translated(size_t model, const Reversed& words) const {
  Reversed own{};
  std::ranges::transform(words, own.begin(), [&](WordId word) { return own_ids_[model][word]; });
  return own;
}

double Mixture::probability(size_t model, const Reversed& words, size_t n) const {
  const Reversed own = translated(model, words);
  if (own[0] == kUnknownWord && words[0] != kUnknownWord) return 0;
  for (double log_backoff = 0;; --n) {
    if (const Entry* entry = models_[model].find(own, n))
      return std::exp((log_backoff + entry->log_probability) * std::numbers::ln10);
    if (const Entry* context = models_[model].find(context_of(own), n - 1))
      log_backoff += context->log_backoff;
  }
}

double Mixture::probability(const Reversed& words, size_t n) const {
  double sum = 0;
  for (size_t m = 0; m < models_.size(); ++m) sum += weights_[m] * probability(m, words, n);
  return sum;
}

void Mixture::fit(const Text& held_out) {
  Rows<double> tokens;
  std::vector<double> row(models_.size());
  for (size_t s = 0; s < held_out.sentences.size(); ++s) {
    const Words sentence = held_out.sentences[s];
    Reversed words{kSentenceBegin};
    for (size_t i = 0; i <= sentence.size(); ++i) {
      std::shift_right(words.begin(), words.end(), 1);
      words[0] = i < sentence.size() ? vocabulary_.find(held_out.vocabulary[sentence[i]]) : kSentenceEnd;
      for (size_t m = 0; m < row.size(); ++m) row[m] = probability(m, words, std::min(i + 2, kHighestOrder));
      if (words[0] != kUnknownWord && std::ranges::max(row) > 0) tokens.add(row);
    }
  }
  for (int iteration = 0; tokens.size() > 0 && iteration < kMostIterations; ++iteration) {
    std::ranges::fill(row, 0);
    for (size_t t = 0; t < tokens.size(); ++t) {
      const double total = std::inner_product(weights_.begin(), weights_.end(), tokens[t].begin(), 0.0);
      for (size_t m = 0; m < row.size(); ++m) row[m] += weights_[m] * tokens[t][m] / total;
    }
    double change = 0;
    for (size_t m = 0; m < row.size(); ++m) {
      const double weight = std::max(row[m] / static_cast<double>(tokens.size()), kLeastShare);
      change += std::abs(std::exchange(weights_[m], weight) - weight);
    }
    if (change < kLeastChange) break;
  }
}

// Each n-gram once, from the first model that has it.
void Mixture::each_ngram(size_t n, const std::function<void(const Reversed&)>& visit) const {
  for (size_t m = 0; m < models_.size(); ++m) {
    models_[m].each_ngram(n, [&](const Ngram& ngram) {
      Reversed words{};
      for (size_t i = 0; i < n; ++i) words[i] = shared_ids_[m][ngram.words[i]];
      for (size_t earlier = 0; earlier < m; ++earlier) {
        const Reversed own = translated(earlier, words);
        if (std::ranges::count(own, kUnknownWord) == std::ranges::count(words, kUnknownWord) &&
            models_[earlier].find(own, n) != nullptr)
          return;
      }
      visit(words);
    });
  }
}

// For each context of n words: the probability of the words seen after it, there and in the next shorter
// context.
HashMap<uint64_t, std::pair<double, double>> Mixture::seen_shares(size_t n) const {
  HashMap<uint64_t, std::pair<double, double>> shares;
  each_ngram(n + 1, [&](const Reversed& words) {
    auto& [here, shorter] = shares[ngram_key(context_of(words), n)];
    here += probability(words, n + 1);
    shorter += probability(words, n);
  });
  return shares;
}

void Mixture::write(NgramSink& sink, const Progress& progress) const {
  const size_t order = std::ranges::max_element(models_, {}, &Model::order)->order();
  std::vector<uint64_t> counts(order);
  parallel_for(order, [&](size_t i) {
    uint64_t count = 0;
    each_ngram(i + 1, [&](const Reversed&) { ++count; });
    counts[i] = count;
  });
  sink.begin(vocabulary_, counts);
  for (size_t n = 1; n <= order; ++n) {
    progress(static_cast<double>(n - 1) / static_cast<double>(order));
    const auto shares = seen_shares(n);
    sink.begin_order(n);
    each_ngram(n, [&](const Reversed& words) {
      Ngram ngram{words, static_cast<float>(std::log10(probability(words, n)))};
      if (const auto seen = shares.find(ngram_key(words, n)); seen != shares.end()) {
        ngram.log_backoff = static_cast<float>(std::log10(std::max(1 - seen->second.first, kLeastShare) /
                                                          std::max(1 - seen->second.second, kLeastShare)));
      }
      sink.add(ngram);
    });
  }
  sink.commit();
}

}  // namespace termwise::lm
