#include "hiero/rule.h"

#include <cmath>

namespace termwise::hiero {
namespace {

float log_count(size_t count) {
  static const auto table = [] {
    std::array<float, 1024> logs{};
    for (size_t i = 1; i < logs.size(); ++i) logs[i] = std::log10(static_cast<float>(i));
    return logs;
  }();
  return count < table.size() ? table[count] : std::log10(static_cast<float>(count));
}

}  // namespace

Features features_of(const Rule& rule, std::span<const Symbol> target) {
  Features features{};
  features[kRelativeFrequency] = log_count(rule.count) - log_count(rule.source_count);
  features[kSourceCount] = log_count(rule.source_count + 1);
  features[kPairCount] = log_count(rule.count + 1);
  features[kLexicalTarget] = rule.lexical_target;
  features[kLexicalSource] = rule.lexical_source;
  features[kSingletonSource] = rule.source_count == 1 ? 1 : 0;
  features[kSingletonPair] = rule.count == 1 ? 1 : 0;
  features[kUnlinked] = rule.unlinked;
  for (const Symbol symbol : target) {
    if (symbol.is_gap()) {
      features[kSwaps] += features[kGaps] == 0 && symbol.gap_index() == 1 ? 1 : 0;
      ++features[kGaps];
    } else if (symbol.word != kSentenceBegin && symbol.word != kSentenceEnd) {
      ++features[kWords];
    }
  }
  return features;
}

}  // namespace termwise::hiero
