// Translating text with a model and a glossary.
#pragma once

#include <functional>
#include <span>
#include <stop_token>
#include <utility>

#include "termwise/glossary.h"
#include "termwise/memory.h"

namespace termwise {

enum class Precision : uint8_t { kInt8, kFloat32 };

struct ModelOptions {
  // Language codes. They are checked against the model, and choose among its languages if it has several.
  std::string from;
  std::string to;
  // What a neural checkpoint is converted to. kFloat32 is the slow reference. A GPU takes kInt8 as bfloat16.
  Precision precision = Precision::kInt8;
  // Where a neural model runs: "cpu", "cuda" or "cuda:N".
  std::string device = "cpu";
  // Told how much of a download or a conversion is done, from 0 to 1.
  std::function<void(const std::string& stage, double share)> on_progress = [](const std::string&, double) {};
};

struct TranslateOptions {
  // How widely to search; 0 is the engine's default. For the statistical engine, the hypotheses tried for
  // each span, and for the neural one, those kept at each step.
  int beam = 0;
  // How many distinct translations to return for each line, at most.
  int n_best = 1;
  // A neural translation scores its log-probability over its length to this power; more favours longer ones.
  double length_penalty = 1;
  // Off, terms are only looked for in what the model writes unaided.
  bool enforce = true;
  // 0 is one for each core.
  int threads = 0;
  // An exact match of a line or a sentence is used as it is, unless it breaks the glossary.
  Memory memory;
  // Once a stop is requested, the call soon throws Stopped.
  std::stop_token stop;
};

struct Line {
  std::string text;
  // Terms for this line alone. They always bind, and win over the glossary.
  std::vector<Term> terms;
  // Whether it may be a menu's label, in which a lone & or _ marks an accelerator.
  bool is_label = true;
  // It is then divided only if it is too long for the engine.
  bool is_one_sentence = false;
};

// In bytes.
struct Range {
  size_t begin = 0;
  size_t end = 0;
};

struct TermUse {
  enum class How : uint8_t { kModel, kForced, kMissed };

  // As the glossary spells them.
  std::string source;
  std::string target;
  // As it stands in the translation; empty if it does not.
  std::string output;
  How how = How::kMissed;
  // In the translation's plain_source and plain_output.
  Range source_range;
  Range output_range;
};

enum class MemoryUse : uint8_t {
  kNone,
  kUsed,
  kPartly,     // for some of the line's sentences
  kOverruled,  // a match broke the glossary or lacked a placeholder, so the engine translated that text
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
  // Forbidden terms that it holds, in its own order.
  std::vector<TermUse> forbidden;
  // Placeholders, tags, numbers and the like, as the source has them.
  std::vector<std::string> protected_spans;
  MemoryUse memory = MemoryUse::kNone;
  // The two texts without their pairs of tags and their accelerator.
  std::string plain_source;
  std::string plain_output;

  const std::string& text() const { return candidates.front().text; }
};

// Safe to use from several threads at once. Their sentences are then batched together, and take turns.
class Translator {
 public:
  // `model` is a Termwise model's folder, a checkpoint's folder or a Hugging Face name; empty, it is
  // OPUS-MT's model for the options' languages. A checkpoint is downloaded and converted the first time.
  explicit Translator(const std::filesystem::path& model, const ModelOptions& options = {});

  // The model's language codes.
  const std::string& from() const;
  const std::string& to() const;
  bool is_neural() const;

  // One translation for each line, which is UTF-8 and may hold several sentences.
  std::vector<Translation> translate(std::span<const Line> lines, const Glossary& glossary = {},
                                     const TranslateOptions& options = {}) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

}  // namespace termwise
