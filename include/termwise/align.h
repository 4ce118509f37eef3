// Aligning the words of parallel text.
#pragma once

#include <compare>
#include <memory>
#include <span>
#include <utility>

#include "termwise/train.h"

namespace termwise {

enum class Symmetrization : uint8_t { kGrowDiagFinalAnd, kIntersection, kUnion };

struct AlignOptions {
  // Language codes. These two are from the range that ISO 639 keeps for private use, and name no language.
  std::string from = "qaa";
  std::string to = "qab";
  // Divides the text at white space only.
  bool tokenized = false;
  Aligner method = Aligner::kHmm;
  // The two samplers are symmetric already.
  Symmetrization symmetrization = Symmetrization::kGrowDiagFinalAnd;
  // Of the samplers, over the corpus.
  std::optional<int> sweeps;
  uint64_t seed = 1;
  TableOptions tables;
  // 0 is one for each core.
  int threads = 0;
  // Told how much of a stage is done, from 0 to 1. Called from one thread at a time.
  std::function<void(const std::string& stage, double share)> on_progress = [](const std::string&, double) {};
  std::function<void(const std::string&)> on_note = [](const std::string&) {};
};

// Between two tokens, counted from 0.
struct Link {
  uint16_t source;
  uint16_t target;
  auto operator<=>(const Link&) const = default;
};

// One for each pair of a corpus, in its order. Cheap to copy.
class Alignments {
 public:
  // A corpus in any form that training reads, or of "source ||| target" lines.
  Alignments(const std::filesystem::path& corpus, const AlignOptions& options);
  Alignments(std::span<const std::pair<std::string, std::string>> pairs, const AlignOptions& options);

  size_t size() const;
  std::vector<std::string_view> source_tokens(size_t pair) const;
  std::vector<std::string_view> target_tokens(size_t pair) const;
  // Sorted.
  std::span<const Link> links(size_t pair) const;

 private:
  struct Parts;
  std::shared_ptr<Parts> parts_;
};

}  // namespace termwise
