// Training a model on parallel text.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace termwise {

enum class Aligner : uint8_t {
  kDiagonal,  // the log-linear Model 2
  kHmm,       // two HMMs trained to agree
  kIbm4,      // IBM Model 4
  kItg,       // a Bayesian inversion transduction grammar
  kScfg,      // a Bayesian synchronous grammar with discontiguous rules
};

// What the grammar gets of Korean source text.
enum class Segmentation : uint8_t {
  kNone,     // whole words
  kBest,     // the morphemes of the most probable analysis
  kLattice,  // the same in training, and a lattice of analyses in translating
};

enum class Preset : uint8_t {
  kDefault,
  kPaper,  // the CMU-Oxford system of Dyer et al. (2012)
};

struct TrainOptions {
  // Each is a table, or the prefix of two files that match line by line.
  std::vector<std::filesystem::path> corpora;
  // Language codes, such as "ko" and "en".
  std::string from;
  std::string to;
  // The model folder. An older model there is replaced when the new one is complete.
  std::filesystem::path out;
  // A corpus to tune on. Without it some pairs are set aside, and put back after tuning.
  std::optional<std::filesystem::path> dev;
  // Glossaries, whose entries are learnt as short pairs.
  std::vector<std::filesystem::path> glossaries;
  // Text in the target language, for a second language model and for the recaser. Each file gets a model of
  // its own, and these are interpolated to fit the dev text.
  std::vector<std::filesystem::path> mono;
  Preset preset = Preset::kDefault;
  // Rules are extracted from all their alignments together. If there are none, the preset chooses.
  std::vector<Aligner> aligners;
  Segmentation segmentation = Segmentation::kLattice;
  // Whether rules may hold the start or the end of a sentence.
  bool markers = true;
  // Off, the weights keep their starting values.
  bool tune = true;
  // Tuning stops in time for this. If the rest does not fit either, training fails and can be resumed.
  std::optional<double> max_minutes;
  uint64_t seed = 1;
  // 0 is one for each core.
  int threads = 0;
  // Told how much of a stage is done, from 0 to 1. Called from one thread at a time.
  std::function<void(const std::string& stage, double share)> on_progress = [](const std::string&, double) {};
  // Told what a user should know, such as how many pairs were dropped.
  std::function<void(const std::string&)> on_note = [](const std::string&) {};
};

struct TrainResult {
  size_t pairs = 0;
  size_t dev_pairs = 0;
  // Case-sensitive, as `termwise score` gives them. 0 if the corpus was too small to set any pair aside.
  double dev_bleu = 0;
  double dev_chrf = 0;
};

// The same data and seed give the same model, on any number of threads. Finished stages are kept in a folder
// beside `out`, so that the same call goes on after an interruption.
TrainResult train(const TrainOptions& options);

}  // namespace termwise
