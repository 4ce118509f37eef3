// A model folder's manifest.json: its format version, languages, files and their checksums.
#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "hiero/statistical_engine.h"

namespace termwise {

constexpr int kModelFormatVersion = 1;

// Where a statistical model keeps its parts. `prefix` starts the names of those that depend on the parallel
// text.
hiero::EngineFiles statistical_files(const Path& folder, bool with_mono, const std::string& prefix = "");

struct Manifest {
  std::string from;
  std::string to;
  std::vector<std::string> files;

  static bool exists_in(const Path& folder);
  // Throws unless the format is known and every file is whole.
  static Manifest read(const Path& folder);
  void write(const Path& folder) const;
};

}  // namespace termwise
