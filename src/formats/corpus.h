// Reading parallel text: TMX, XLIFF, PO, a table, two files that match line by line, or "source ||| target"
// lines.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/files.h"
#include "termwise/tables.h"
#include "text/language.h"

namespace termwise {

struct SegmentPair {
  std::string source;
  std::string target;
  std::vector<std::string> more_targets;  // further references, from PREFIX.TARGET1, PREFIX.TARGET2, ...
};

struct CorpusOptions {
  TableOptions tables;
  // Told how many entries of a TMX, XLIFF or PO file were left out.
  std::function<void(const std::string&)> on_note = [](const std::string&) {};
};

// The files that read_corpus() reads.
std::vector<Path> files_of_corpus(const Path& corpus, const LanguagePair& languages);

// Calls visit(pair, line number) for each pair in order. Those with an empty side are included, except from
// TMX, XLIFF and PO, which also lose their drafts and inline codes. `corpus` is a file, or the prefix of two:
// data/train stands for data/train.ko and data/train.en, plain or compressed.
void read_corpus(const Path& corpus, const LanguagePair& languages, const CorpusOptions& options,
                 const std::function<void(SegmentPair&&, size_t)>& visit);

}  // namespace termwise
