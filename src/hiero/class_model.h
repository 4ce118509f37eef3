// A language model of word classes, which sees further than one of words can from the same text (Wuebker et
// al., 2013).
#pragma once

#include "base/parallel.h"
#include "lm/model.h"

namespace termwise::hiero {

// Clusters the text's words, and writes a model in which each word stands for its class.
void write_class_model(const Text& text, const Path& path, const lm::Workspace& workspace,
                       const Progress& progress);

}  // namespace termwise::hiero
