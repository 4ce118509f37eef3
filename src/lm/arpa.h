// The ARPA text format of back-off language models.
#pragma once

#include <memory>

#include "lm/ngram.h"

namespace termwise::lm {

std::unique_ptr<NgramSink> arpa_writer(const Path& path);

// Reads the whole file, plain or compressed, into memory. Pruned models may lack the suffix or prefix of an
// n-gram; these are added with the probability that backing off gives them.
void read_arpa(const Path& path, NgramSink& sink);

}  // namespace termwise::lm
