// The subcommands, as plain options and a function each. Only syntax/ knows the command line.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdec/text_decoder.h"
#include "korean/candidates.h"
#include "neural/inspection/attention_maps.h"
#include "server/server.h"
#include "termwise/align.h"
#include "termwise/document.h"
#include "termwise/mine.h"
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
  Precision precision = Precision::kInt8;
  std::string device = "cpu";
  GlossaryArguments glossary;
  std::vector<Path> memories;
  std::optional<Path> report;
  bool has_format = false;
  std::optional<Format> format;  // none for plain text
  bool redo_drafts = false;
  TranslateOptions options;
  bool list_candidates = false;
};

struct InspectArguments : TranslateArguments {
  std::vector<std::string> words;
  size_t count = 7;
  std::string sentence;
  neural::MapChoice map;
  std::optional<Path> reference;
};

struct ScoreArguments {
  Path hypothesis;
  std::vector<Path> references;
  std::optional<Path> source;
  GlossaryArguments glossary;
  std::optional<Path> report;
  std::optional<Path> gold;
  std::optional<int> gold_base;
  bool lowercase = false;
  bool json = false;
};

struct ServeArguments {
  // Each may start with "en:de=".
  std::vector<std::string> models;
  std::vector<std::string> glossaries;
  std::vector<std::string> memories;
  std::string from;
  std::string to;
  std::optional<Path> key_file;
  server::Options options;
};

struct AlignArguments {
  Path corpus;
  Path output = "-";
  std::optional<Path> tokens;
  AlignOptions options;
};

struct LmArguments {
  std::vector<Path> texts;
  std::vector<Path> models;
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

struct SegmentArguments {
  enum class Format : uint8_t { kBest, kLattice, kJson, kSvg };

  Path input = "-";
  Path output = "-";
  std::string language = "ko";
  std::optional<Path> model;
  std::vector<Path> learn;
  korean::Prior prior = korean::Prior::kLexicon;
  uint64_t seed = 1;
  Format format = Format::kBest;
};

struct CdecArguments {
  Path input = "-";
  Path output = "-";
  Path model;
  Path weights;
  std::vector<Path> grammars;
  std::vector<Path> language_models;
  cdec::SearchOptions search;
  bool list_candidates = false;
};

void run_train(TrainOptions options);
void run_translate(const TranslateArguments& arguments);
void run_serve(ServeArguments arguments);
void run_score(const ScoreArguments& arguments);
void run_mine(MineOptions options);
void run_inspect_model(const InspectArguments& arguments);
void run_inspect_neighbors(const InspectArguments& arguments);
void run_inspect_attention(const InspectArguments& arguments);
void run_inspect_missed(const InspectArguments& arguments);
void run_inspect_glossary(const InspectArguments& arguments);
void run_inspect_corpus(const InspectArguments& arguments);
void run_align(AlignArguments arguments);
void run_lm_train(const LmArguments& arguments);
void run_lm_convert(const LmArguments& arguments);
void run_lm_mix(const LmArguments& arguments);
void run_lm_query(const LmArguments& arguments);
void run_segment(const SegmentArguments& arguments);
void run_cdec_decode(const CdecArguments& arguments);
void run_cdec_export(const CdecArguments& arguments);
void run_cdec_rerank(const CdecArguments& arguments);
void run_recase(const RecaseArguments& arguments);

}  // namespace termwise::cli
