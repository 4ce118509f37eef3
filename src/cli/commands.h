// The subcommands, as plain options and a function each. Only main.cc knows the command line's syntax.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "align/aligner.h"
#include "termwise/train.h"
#include "termwise/translator.h"

namespace termwise::cli {

struct GlossaryArguments {
  std::vector<Path> files;
  GlossaryOptions options;
  std::optional<Path> terms;
};

struct TranslateArguments {
  Path input = "-";
  Path output = "-";
  Path model;
  GlossaryArguments glossary;
  std::optional<Path> report;
  TranslateOptions options;
  bool list_candidates = false;
};

struct ScoreArguments {
  Path hypothesis;
  std::vector<Path> references;
  std::optional<Path> source;
  GlossaryArguments glossary;
  std::optional<Path> gold;
  std::optional<int> gold_base;
  bool lowercase = false;
  bool json = false;
};

struct AlignArguments {
  Path corpus;
  Path output = "-";
  // From the range that ISO 639 keeps for private use, so that they name no language.
  std::string from = "qaa";
  std::string to = "qab";
  bool tokenized = false;
  std::optional<Path> tokens;
  align::Options options;
};

struct LmArguments {
  std::vector<Path> texts;
  Path model = "-";
  size_t order = 4;
  size_t memory = size_t{1} << 30;
  std::optional<Path> scratch;
  std::optional<std::string> language;
  bool by_line = false;
};

struct RecaseArguments {
  Path input = "-";
  Path output = "-";
  Path model;
};

void run_train(TrainOptions options);
void run_translate(const TranslateArguments& arguments);
void run_score(const ScoreArguments& arguments);
void run_align(const AlignArguments& arguments);
void run_lm_train(const LmArguments& arguments);
void run_lm_convert(const LmArguments& arguments);
void run_lm_query(const LmArguments& arguments);
void run_recase(const RecaseArguments& arguments);

}  // namespace termwise::cli
