// Writing a model as the files that cdec takes, with the rules that some sentences need.
#pragma once

#include "cdec/plf.h"
#include "hiero/statistical_engine.h"

namespace termwise::cdec {

class Exporter {
 public:
  // The files are written in `folder`, and name each other without it. The language must outlive this.
  Exporter(const hiero::EngineFiles& model, const Language& source, const Path& folder);

  // Adds its lattice to the input, and its rules to the grammar.
  void add(const SourceSentence& sentence);
  void commit();

 private:
  void write_rules(const hiero::PatternRules& rules);
  void write_settings() const;

  Path folder_;
  hiero::Models models_;
  hiero::SourceWords source_words_;
  hiero::Features weights_;
  OutputFile grammar_;
  OutputFile input_;
  HashSet<uint64_t> written_;  // patterns
};

}  // namespace termwise::cdec
