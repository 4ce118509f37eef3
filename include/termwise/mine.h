// Drafting a glossary from parallel text.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "termwise/tables.h"

namespace termwise {

enum class MinedKinds : uint8_t {
  kEntities,  // the names of people, places, organisations and products
  kTerms,     // the nouns and noun phrases of the subject
  kAll,
};

// What earns a pair its place in the glossary.
struct MiningCriteria {
  MinedKinds kinds = MinedKinds::kAll;
  // The segments in which the two sides must be aligned to each other.
  size_t min_count = 3;
  // Of the segments that hold the source, the share whose translation must hold the target.
  double min_consistency = 0.8;
};

struct MineOptions {
  // Each is a TMX, XLIFF or PO file, a table, or the prefix of two files that match line by line.
  std::vector<std::filesystem::path> corpora;
  // Language codes, such as "zh" and "en".
  std::string from;
  std::string to;
  // The glossary: CSV if its name ends in .csv, and otherwise TSV. "-" is standard output.
  std::optional<std::filesystem::path> out = "-";
  // A table of every name recognised in the source, whether or not a translation was found for it.
  std::optional<std::filesystem::path> entities;
  MiningCriteria criteria;
  TableOptions tables;
  // 0 is one for each core.
  int threads = 0;
  // Told how much of a stage is done, from 0 to 1. Called from one thread at a time.
  std::function<void(const std::string& stage, double share)> on_progress = [](const std::string&, double) {};
  // Told what a user should know, such as that the source language has no tagger.
  std::function<void(const std::string&)> on_note = [](const std::string&) {};
};

struct MinedPair {
  std::string source;
  std::string target;
  bool is_entity = false;
  // Higher for what is frequent, consistent and special to the subject.
  double score = 0;
  // As the criteria have them.
  size_t count = 0;
  double consistency = 0;
};

struct MineResult {
  size_t pairs = 0;              // of segments, without empty and repeated ones
  std::vector<MinedPair> terms;  // the highest score first
};

// The same corpus gives the same glossary, on any number of threads.
MineResult mine(const MineOptions& options);

}  // namespace termwise
