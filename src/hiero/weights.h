// The file of feature weights: "Name value" on each line. A feature that is not listed has weight 0.
#pragma once

#include "base/files.h"
#include "hiero/features.h"

namespace termwise::hiero {

Features read_weights(const Path& path);
void write_weights(const Path& path, const Features& weights);

}  // namespace termwise::hiero
