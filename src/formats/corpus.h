// Reading parallel text: two files that match line by line, a table, or "source ||| target" lines.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/files.h"
#include "text/language.h"

namespace termwise {

struct SegmentPair {
  std::string source;
  std::string target;
  std::vector<std::string> more_targets;  // further references, from PREFIX.TARGET1, PREFIX.TARGET2, ...
};

// Calls visit(pair, line number) for each pair in order, those with an empty side included. `corpus` is a
// file, or the prefix of two: data/train stands for data/train.ko and data/train.en, plain or compressed.
void read_corpus(const Path& corpus, const LanguagePair& languages,
                 const std::function<void(SegmentPair&&, size_t)>& visit);

}  // namespace termwise
