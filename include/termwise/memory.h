// A translation memory: finished translations, to be used again.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "termwise/tables.h"

namespace termwise {

class MemoryIndex;

// Immutable, cheap to copy and safe to share between threads.
class Memory {
 public:
  Memory() = default;
  // Reads corpora in any form that training does. An earlier file wins, and within a file a later entry.
  static Memory read(const std::vector<std::filesystem::path>& files, const std::string& from,
                     const std::string& to, const TableOptions& options = {});

  // What a user should know: how many entries were left out.
  const std::vector<std::string>& notes() const { return notes_; }
  // Null for a memory that was made without files.
  const MemoryIndex* index() const { return index_.get(); }

 private:
  std::shared_ptr<const MemoryIndex> index_;
  std::vector<std::string> notes_;
};

}  // namespace termwise
