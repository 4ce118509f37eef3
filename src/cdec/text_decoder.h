// Translating as cdec does, from the files that it takes.
#pragma once

#include "cdec/k_best.h"
#include "cdec/text_grammar.h"
#include "lm/model.h"

namespace termwise::cdec {

struct SearchOptions {
  size_t pops = 200;  // for each span
  uint32_t longest_span = 15;
  size_t n_best = 1;
};

struct Decoded {
  std::optional<size_t> id;  // that the line gave itself
  std::vector<Hypothesis> hypotheses;
};

// Safe to use from several threads at once.
class TextDecoder {
 public:
  static constexpr size_t kMostNodes = 1000;

  // The language models are named LanguageModel, LanguageModel2 and so on.
  TextDecoder(const Path& weights, std::span<const Path> grammars, std::span<const Path> language_models);

  // The line is words or a lattice, perhaps in <seg grammar="FILE" id="N"> and </seg>. `place` is for
  // messages.
  Decoded decode(std::string_view line, const std::string& place, const SearchOptions& options) const;

 private:
  Weights weights_;
  std::vector<TextGrammar> grammars_;
  std::vector<lm::Model> language_models_;
};

}  // namespace termwise::cdec
