#include "metrics/bleu.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cmath>

#include "metrics/bleu_tokens.h"

namespace termwise {

BleuCounts& BleuCounts::operator+=(const BleuCounts& other) {
  for (size_t n = 0; n < kBleuOrder; ++n) {
    matches[n] += other.matches[n];
    totals[n] += other.totals[n];
  }
  reference_length += other.reference_length;
  return *this;
}

BleuCounts& BleuCounts::operator-=(const BleuCounts& other) {
  for (size_t n = 0; n < kBleuOrder; ++n) {
    matches[n] -= other.matches[n];
    totals[n] -= other.totals[n];
  }
  reference_length -= other.reference_length;
  return *this;
}

double BleuCounts::brevity_penalty() const {
  if (totals[0] >= reference_length) return 1;
  return totals[0] == 0 ? 0 : std::exp(1 - static_cast<double>(reference_length) / totals[0]);
}

double BleuCounts::score() const {
  if (matches[0] == 0 || totals.back() == 0) return 0;
  double product = 1;
  double smoothed = 1;
  for (size_t n = 0; n < kBleuOrder; ++n) {
    if (matches[n] == 0) smoothed /= 2;
    product *= (matches[n] == 0 ? smoothed : matches[n]) / totals[n];
  }
  return 100 * brevity_penalty() * std::sqrt(std::sqrt(product));
}

BleuReferences::BleuReferences(const std::vector<std::vector<uint32_t>>& references) {
  for (const std::vector<uint32_t>& reference : references) {
    lengths_.push_back(static_cast<int32_t>(reference.size()));
    HashMap<uint64_t, int32_t> counts;
    for_each_ngram(reference, kBleuOrder, [&](uint64_t ngram, size_t) {
      const uint32_t index = index_.try_emplace(ngram, limits_.size()).first->second;
      limits_.resize(index_.size());
      limits_[index] = std::max(limits_[index], ++counts[ngram]);
    });
  }
  // Of two lengths that are equally close, the shorter counts.
  std::ranges::sort(lengths_);
}

BleuCounts BleuReferences::compare(std::span<const uint32_t> hypothesis) const {
  BleuCounts counts;
  const auto length = static_cast<int32_t>(hypothesis.size());
  counts.reference_length =
      std::ranges::min(lengths_, {}, [&](int32_t other) { return std::abs(other - length); });
  for (size_t n = 0; n < kBleuOrder; ++n) counts.totals[n] = std::max(length - static_cast<int32_t>(n), 0);
  boost::container::small_vector<int32_t, 256> left(limits_.begin(), limits_.end());
  for (size_t begin = 0; begin < hypothesis.size(); ++begin) {
    uint64_t hash = 0;
    for (size_t n = 0; n < kBleuOrder && begin + n < hypothesis.size(); ++n) {
      const auto found = index_.find(hash = extend_hash(hash, hypothesis[begin + n]));
      if (found == index_.end()) break;
      counts.matches[n] += left[found->second]-- > 0 ? 1 : 0;
    }
  }
  return counts;
}

Bleu corpus_bleu(const Lines& hypotheses, const std::vector<Lines>& references, std::string_view language,
                 bool lowercase) {
  const bool chinese = language == "zh";
  StringMap<uint32_t> ids;
  const auto words = [&](const std::string& line) {
    std::vector<uint32_t> result;
    for (const std::string& token : (chinese ? tokens_zh : tokens_13a)(lowercase ? to_lower(line) : line)) {
      result.push_back(ids.try_emplace(token, ids.size()).first->second);
    }
    return result;
  };
  BleuCounts counts;
  for (size_t i = 0; i < hypotheses.size(); ++i) {
    std::vector<std::vector<uint32_t>> choices;
    choices.reserve(references.size());
    for (const Lines& reference : references) choices.push_back(words(reference[i]));
    counts += BleuReferences(choices).compare(words(hypotheses[i]));
  }
  return {
      {counts.score(), fmt::format("nrefs:{}|case:{}|eff:no|tok:{}|smooth:exp|version:{}", references.size(),
                                   lowercase ? "lc" : "mixed", chinese ? "zh" : "13a", kSacreBleuVersion)},
      counts};
}

}  // namespace termwise
