// The command line's syntax. Each function adds a subcommand, which fills its arguments and then runs.
#pragma once

#include <CLI/CLI.hpp>

#include "cli/commands.h"

namespace termwise::cli {

struct Parsed {
  int threads = 0;
  TrainOptions train;
  TranslateArguments translate;
  ServeArguments serve;
  ScoreArguments score;
  MineOptions mine;
  InspectArguments inspect;
  AlignArguments align;
  LmArguments lm;
  SegmentArguments segment;
  RecaseArguments recase;
  CdecArguments cdec;
};

void add_train(CLI::App& app, Parsed& parsed);
void add_translate(CLI::App& app, Parsed& parsed);
void add_serve(CLI::App& app, Parsed& parsed);
void add_score(CLI::App& app, Parsed& parsed);
void add_mine(CLI::App& app, Parsed& parsed);
void add_inspect(CLI::App& app, Parsed& parsed);
void add_align(CLI::App& app, Parsed& parsed);
void add_lm(CLI::App& app, Parsed& parsed);
void add_segment(CLI::App& app, Parsed& parsed);
void add_recase(CLI::App& app, Parsed& parsed);
void add_cdec(CLI::App& app, Parsed& parsed);

}  // namespace termwise::cli
