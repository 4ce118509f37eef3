#include "neural/links.h"

#include <cmath>
#include <numeric>

namespace termwise::neural {
namespace {

// In some models the early layers look at nothing in particular, so they are never the only vote.
constexpr float kDoubt = 0.2F;
constexpr float kSharpness = 3;
constexpr float kLeastWeight = 0.01F;

}  // namespace

std::vector<float> combined_looks(std::vector<float> writing, std::span<const float> reading) {
  const float sum = std::accumulate(reading.begin(), reading.end(), 1e-9F);
  for (size_t i = 0; i < writing.size(); ++i)
    writing[i] = std::sqrt(writing[i] * (reading[i] / sum + kDoubt));
  return writing;
}

std::vector<WordLink> link_words(std::span<const std::vector<float>> looks, std::span<const SourceWord> words,
                                 std::span<const Span> written) {
  std::vector<std::vector<float>> weights(looks.size(), std::vector<float>(words.size()));
  std::vector<float> most(words.size(), 1e-9F);
  for (size_t p = 0; p < looks.size(); ++p) {
    for (size_t w = 0; w < words.size(); ++w) {
      const auto own = std::span(looks[p]).subspan(words[w].pieces.begin, words[w].pieces.size());
      weights[p][w] = std::accumulate(own.begin(), own.end(), 0.0F);
      most[w] = std::max(most[w], weights[p][w]);
    }
  }
  std::vector<WordLink> links;
  for (size_t p = 0; p < looks.size(); ++p) {
    float sum = 1e-9F;
    // A word that no piece attends to strongly still has a translation.
    for (size_t w = 0; w < words.size(); ++w)
      sum += weights[p][w] = std::pow(weights[p][w] / std::sqrt(most[w]), kSharpness);
    for (size_t w = 0; w < words.size(); ++w) {
      if (weights[p][w] > kLeastWeight * sum)
        links.push_back({words[w].text, written[p], weights[p][w] / sum});
    }
  }
  return links;
}

}  // namespace termwise::neural
