// Writing a file of token ids, as plain/job.h describes it.
#pragma once

#include "base/files.h"
#include "neural/annotation.h"

namespace termwise::neural {

// Examples on their way to the file.
struct IdBlock {
  std::vector<uint32_t> words;
  std::vector<size_t> ends;  // of each source and each target

  void add(const Source& source, const Pieces& target);
};

class IdWriter {
 public:
  explicit IdWriter(const Path& path) : file_(path) {}

  void add(const IdBlock& block);
  void commit();

 private:
  OutputFile file_;
  std::vector<uint64_t> index_{0};
};

}  // namespace termwise::neural
