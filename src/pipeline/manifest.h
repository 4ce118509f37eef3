// A model folder's manifest.json: its format version, languages, files and their checksums.
#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "hiero/statistical_engine.h"

namespace termwise {

constexpr int kModelFormatVersion = 1;
constexpr std::string_view kMonoModel = "mono.lm";
constexpr std::string_view kClassModel = "classes.lm";

struct Manifest {
  std::string from;
  std::string to;
  hiero::MorphemeScheme morphemes;
  std::vector<std::string> files;
  // A converted checkpoint may have several pairs of languages, and leaves `from` and `to` empty.
  bool neural = false;

  // Where a statistical model keeps its parts. `prefix` starts the names of those that depend on the parallel
  // text.
  hiero::EngineFiles engine_files(const Path& folder, const std::string& prefix = "") const;
  // Korean gets an analyser, with the lexicon in `folder`.
  std::shared_ptr<const LanguagePair> languages(const Path& folder) const;

  static bool exists_in(const Path& folder);
  // Throws unless the format is known and every file is whole.
  static Manifest read(const Path& folder);
  static Manifest read_statistical(const Path& folder);
  void write(const Path& folder) const;
};

}  // namespace termwise
