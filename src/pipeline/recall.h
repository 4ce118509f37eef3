// What a translation memory has for a line, as far as the glossary allows.
#pragma once

#include "pipeline/memory_index.h"
#include "pipeline/review.h"

namespace termwise {

struct Recall {
  std::optional<Translation> whole;
  // Otherwise, for each sentence; empty for one that the engine must translate.
  std::vector<std::string> sentences;
  MemoryUse use = MemoryUse::kNone;
};

// `memory` may be null.
Recall recall(const MemoryIndex* memory, const Segmenter& segmenter, const Line& line, const Segment& segment,
              const Glossary& glossary);

}  // namespace termwise
