// Writing the binary form of a language model.
#pragma once

#include <memory>

#include "lm/ngram.h"

namespace termwise::lm {

// It sorts in a quarter of the workspace's memory.
std::unique_ptr<NgramSink> model_writer(const Path& path, const Workspace& workspace, Members members = {});

}  // namespace termwise::lm
