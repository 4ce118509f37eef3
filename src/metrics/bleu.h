// BLEU (Papineni et al., 2002), computed as sacreBLEU does (Post, 2018).
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "metrics/ngrams.h"

namespace termwise {

constexpr size_t kBleuOrder = 4;

// These add up over sentences.
struct BleuCounts {
  std::array<int32_t, kBleuOrder> matches{};
  std::array<int32_t, kBleuOrder> totals{};
  int32_t reference_length = 0;

  BleuCounts& operator+=(const BleuCounts& other);
  BleuCounts& operator-=(const BleuCounts& other);
  bool operator==(const BleuCounts&) const = default;

  double brevity_penalty() const;
  // From 0 to 100, with exponential smoothing.
  double score() const;
};

// The references of one sentence, ready to be compared with many hypotheses. Words are any numbers.
class BleuReferences {
 public:
  explicit BleuReferences(const std::vector<std::vector<uint32_t>>& references);
  BleuCounts compare(std::span<const uint32_t> hypothesis) const;

 private:
  std::vector<int32_t> lengths_;
  HashMap<uint64_t, uint32_t> index_;  // of an n-gram in `limits_`
  std::vector<int32_t> limits_;
};

struct Bleu : CorpusScore {
  BleuCounts counts;
};

// `references` holds one whole text for each reference translation. The tokenizer follows the language.
Bleu corpus_bleu(const Lines& hypotheses, const std::vector<Lines>& references, std::string_view language,
                 bool lowercase);

}  // namespace termwise
