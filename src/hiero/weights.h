// The file of feature weights, in cdec's format: "Name value" on each line. A feature that is not listed has
// weight 0.
#pragma once

#include "base/files.h"
#include "base/hash.h"
#include "hiero/features.h"

namespace termwise::hiero {

// Whatever the names.
StringMap<double> read_named_weights(const Path& path);
Features read_weights(const Path& path);

std::string format_weights(const Features& weights);

}  // namespace termwise::hiero
