// K-best lists: "id ||| words ||| Name=value ... ||| score".
#pragma once

#include <functional>

#include "cdec/named_features.h"

namespace termwise::cdec {

struct Hypothesis {
  std::string text;
  NamedFeatures features;
  double score = 0;
};

// With its line feed.
std::string format_hypothesis(size_t id, const Hypothesis& hypothesis);

// Calls visit(id, list) for each run of lines with one id. The ids must rise.
void read_k_best(const Path& path, const std::function<void(size_t, std::vector<Hypothesis>&)>& visit);

}  // namespace termwise::cdec
