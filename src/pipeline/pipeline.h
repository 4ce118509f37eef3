// The one way through: match terms and protect spans, translate the sentences with an engine, verify and
// restore.
#pragma once

#include "pipeline/segment.h"

namespace termwise {

class Pipeline {
 public:
  // The engine must outlive it.
  Pipeline(const Engine& engine, const std::shared_ptr<const LanguagePair>& languages)
      : engine_(engine), languages_(languages), segmenter_(languages) {}

  std::vector<Translation> translate(std::span<const Line> lines, const Glossary& glossary,
                                     const TranslateOptions& options) const;

 private:
  const Engine& engine_;
  std::shared_ptr<const LanguagePair> languages_;
  Segmenter segmenter_;
};

}  // namespace termwise
