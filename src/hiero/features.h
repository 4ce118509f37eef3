// The features of the translation model, and their weights.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace termwise::hiero {

constexpr size_t kMostLanguageModels = 4;

// Logarithms are to base 10.
enum Feature : uint8_t {
  kRelativeFrequency,  // log f(target | source)
  kSourceCount,        // log (1 + count of the source)
  kPairCount,          // log (1 + count of the pair)
  kLexicalTarget,      // log lexical weight of the target given the source (Koehn, Och and Marcu, 2003)
  kLexicalSource,
  kSingletonSource,
  kSingletonPair,
  kWords,
  kGlue,
  kPassThrough,
  kLattice,   // the input lattice's score
  kGaps,      // non-terminals of grammar rules
  kSwaps,     // rules that turn their two non-terminals round
  kUnlinked,  // source words without a link
  kUnknown,   // words that the first language model lacks
  kLanguageModel,
  kFeatureCount = kLanguageModel + kMostLanguageModels,
};

constexpr std::array<std::string_view, kFeatureCount> kFeatureNames = {
    "RelativeFrequency", "SourceCount",    "PairCount",      "LexicalTarget", "LexicalSource",
    "SingletonSource",   "SingletonPair",  "Words",          "Glue",          "PassThrough",
    "Lattice",           "Gaps",           "Swaps",          "Unlinked",      "Unknown",
    "LanguageModel",     "LanguageModel2", "LanguageModel3", "LanguageModel4"};

using Features = std::array<float, kFeatureCount>;

inline float dot(const Features& weights, const Features& features) {
  float sum = 0;
  for (size_t i = 0; i < kFeatureCount; ++i) sum += weights[i] * features[i];
  return sum;
}

// Where tuning starts. The language models' weights sum to 1, the scale that the decoder's beam assumes.
constexpr Features untuned_weights(size_t language_models) {
  Features weights{};
  weights[kRelativeFrequency] = 1.1F;
  weights[kSourceCount] = -0.5F;
  weights[kPairCount] = 0.5F;
  weights[kLexicalTarget] = 0.3F;
  weights[kLexicalSource] = 0.8F;
  weights[kSingletonSource] = -0.3F;
  weights[kSingletonPair] = -0.6F;
  weights[kWords] = 1;
  weights[kGlue] = -0.4F;
  weights[kPassThrough] = -2.5F;
  weights[kLattice] = 1;
  weights[kGaps] = -0.5F;
  weights[kSwaps] = -0.2F;
  weights[kUnknown] = -1;
  for (size_t i = 0; i < language_models; ++i)
    weights[kLanguageModel + i] = 1 / static_cast<float>(language_models);
  return weights;
}

}  // namespace termwise::hiero
