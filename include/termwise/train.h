// Training a model on parallel text.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "termwise/tables.h"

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
  kPaper,  // the CMU-Oxford system of Dyer et al. (2012), or the Transformer of Wang et al. (2020)
  // Sizes of the neural engine, among which kDefault chooses.
  kTiny,
  kSmall,
  kBase,
};

enum class EngineKind : uint8_t { kStatistical, kNeural };

struct TrainOptions {
  // Each is a TMX, XLIFF or PO file, a table, or the prefix of two files that match line by line.
  std::vector<std::filesystem::path> corpora;
  // Language codes, such as "ko" and "en".
  std::string from;
  std::string to;
  // The model folder. An older model there is replaced when the new one is complete.
  std::filesystem::path out;
  // Unset, it is statistical, or neural if there is a base.
  std::optional<EngineKind> engine;
  // A corpus to tune on. Without it some pairs are set aside; the statistical engine puts them back after
  // tuning.
  std::optional<std::filesystem::path> dev;
  // The statistical engine learns their entries as short pairs. The neural one annotates the corpus with
  // them, and mines a glossary if there is none.
  std::vector<std::filesystem::path> glossaries;
  // For the tables among corpora and glossaries.
  TableOptions tables;
  Preset preset = Preset::kDefault;

  // For the statistical engine.
  // Text in the target language, for a second language model and for the recaser. Each file gets a model of
  // its own, and these are interpolated to fit the dev text.
  std::vector<std::filesystem::path> mono;
  // Rules are extracted from all their alignments together. If there are none, the preset chooses.
  std::vector<Aligner> aligners;
  Segmentation segmentation = Segmentation::kLattice;
  // Whether rules may hold the start or the end of a sentence.
  bool markers = true;
  // Off, the weights keep their starting values.
  bool tune = true;

  // For the neural engine.
  // A neural model to fine-tune: a folder or a Hugging Face name.
  std::optional<std::filesystem::path> base;
  // How the model is shown terms: BASE, T, R, T&R, T&M, R&E, M&E or T&M&E.
  std::string annotation = "T&M&E";
  // Annotates only the glossary's terms, as the paper does. The model then follows other terms less well.
  bool glossary_only = false;
  // "cpu", "cuda" or "cuda:N".
  std::string device = "cpu";
  // Multiplies matrices in 16 bits.
  bool mixed_precision = true;
  // Unset, these four follow from the preset and the corpus.
  std::optional<uint32_t> updates;
  std::optional<uint32_t> batch_tokens;
  std::optional<double> learning_rate;
  std::optional<double> dropout;

  // Tuning or neural training stops in time for this. If the rest does not fit either, training fails and can
  // be resumed.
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

// The same data and seed give the same model: a statistical one on any number of threads, and a neural one on
// the same CPU and threads, without a time limit. Finished stages are kept in a folder
// beside `out`, so that the same call goes on after an interruption.
TrainResult train(const TrainOptions& options);

}  // namespace termwise
