// Translating text with a model and a glossary.
#pragma once

#include <span>
#include <utility>

#include "termwise/glossary.h"

namespace termwise {

struct TranslateOptions {
  // How widely to search; 0 is the engine's default. For the statistical engine, the hypotheses tried for
  // each span.
  int beam = 0;
  // How many distinct translations to return for each line, at most.
  int n_best = 1;
  // Off, terms are only looked for in what the model writes unaided.
  bool enforce = true;
  // 0 is one for each core.
  int threads = 0;
};

struct Line {
  std::string text;
  // Terms for this line alone. They always bind, and win over the glossary.
  std::vector<Term> terms;
};

struct TermUse {
  enum class How : uint8_t { kModel, kForced, kMissed };

  // As the glossary spells them.
  std::string source;
  std::string target;
  // As it stands in the translation; empty if it does not.
  std::string output;
  How how = How::kMissed;
};

struct Candidate {
  std::string text;
  double score = 0;
  std::vector<std::pair<std::string, double>> features;
};

struct Translation {
  // The best first; never empty.
  std::vector<Candidate> candidates;
  // The rest describes the best one. Each list is in the order of the source.
  std::vector<TermUse> terms;
  // Matches that are probably another word, and were not enforced.
  std::vector<TermUse> hints;
  // Terms that lost an overlap.
  std::vector<TermUse> overruled;
  // The line's own terms that are not in it.
  std::vector<TermUse> absent;
  // Placeholders, tags, numbers and the like, as the source has them.
  std::vector<std::string> protected_spans;

  const std::string& text() const { return candidates.front().text; }
};

// Safe to use from several threads at once.
class Translator {
 public:
  // Opens a model folder and verifies its checksums.
  explicit Translator(const std::filesystem::path& model);

  // The model's language codes.
  const std::string& from() const;
  const std::string& to() const;

  // One translation for each line, which is UTF-8 and may hold several sentences.
  std::vector<Translation> translate(std::span<const Line> lines, const Glossary& glossary = {},
                                     const TranslateOptions& options = {}) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

}  // namespace termwise
