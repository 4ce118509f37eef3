// What the syntax of several subcommands has in common.
#pragma once

#include <CLI/CLI.hpp>
#include <map>
#include <thread>

#include "base/parallel.h"
#include "base/strings.h"
#include "cli/syntax/syntax.h"
#include "mpi/launch.h"
#include "termwise/choices.h"
#include "text/encoding.h"

namespace termwise::cli {

constexpr const char* kCorpusHelp =
    "A TMX, XLIFF or PO file, a table, or the prefix of PREFIX.FROM and PREFIX.TO";
constexpr const char* kKeepHelp = "Terms that stay untranslated, one on each line";
constexpr const char* kReportHelp =
    "File for the terms of each line: a page if it ends in .html, else JSON lines";

inline CLI::App& add_command(CLI::App& parent, Parsed& parsed, const std::string& name,
                             const std::string& purpose, const std::function<void()>& work) {
  CLI::App& sub = *parent.add_subcommand(name, purpose);
  sub.add_option("--threads", parsed.threads, "Threads to use (default: one for each core)")
      ->check(CLI::Range(1, 4096));
  sub.callback([&parsed, work] {
    // The ranks on one machine divide its cores.
    if (const int ranks = mpi::Launch::read().local_size; parsed.threads == 0 && ranks > 1)
      parsed.threads = std::max<int>(std::thread::hardware_concurrency() / ranks, 1);
    with_threads(parsed.threads, work);
  });
  return sub;
}

template <class T>
void add_choice(CLI::App& sub, const std::string& name, T& value, const std::map<std::string, T>& choices,
                const std::string& purpose) {
  sub.add_option_function<std::string>(
         name, [&value, choices](const std::string& chosen) { value = choices.at(chosen); }, purpose)
      ->check(CLI::IsMember(choices));
}

template <class Choice>
CLI::Validator is_named() {
  return CLI::IsMember(std::vector<std::string>(kNames<Choice>.begin(), kNames<Choice>.end()));
}

// Of an enumeration that has its names in choices.h.
template <class T, class Choice = T>
void add_named(CLI::App& sub, const std::string& name, T& value, const std::string& purpose) {
  sub.add_option_function<std::string>(
         name, [&value, name](const std::string& chosen) { value = parse_choice<Choice>(chosen, name); },
         purpose)
      ->check(is_named<Choice>());
}

// Every command spells it alike.
template <class Value>
CLI::Option* add_output(CLI::App& sub, Value& path,
                        const std::string& purpose = "File to write (default: standard output)") {
  return sub.add_option("-o,--out,--output", path, purpose)->check([](const std::string& name) {
    return is_one_of(Path(name).extension().string(), ".gz .xz .zst .bz2")
               ? "Termwise does not compress what it writes; pipe it through gzip, or choose another name"
               : "";
  });
}

inline void add_languages(CLI::App& sub, GlossaryOptions& options) {
  sub.add_option("--from", options.from, "Source language code");
  sub.add_option("--to", options.to, "Target language code");
}

inline void add_tables(CLI::App& sub, TableOptions& tables) {
  sub.add_option("--source-column", tables.source_column, "Heading or number of a table's source column");
  sub.add_option("--target-column", tables.target_column, "Heading or number of a table's target column");
  sub.add_option("--encoding", tables.encoding,
                 "Of tables without a byte-order mark, such as windows-1252 (default: UTF-8)")
      ->check([](const std::string& name) {
        return is_encoding(name) ? "" : name + " is not the name of an encoding";
      });
}

inline void add_glossary(CLI::App& sub, GlossaryArguments& glossary, const std::string& name = "--glossary") {
  add_languages(sub, glossary.options);
  sub.add_option(name, glossary.files, "CSV, TSV, XLSX or TBX glossary; repeat for more, the first winning")
      ->allow_extra_args(!name.starts_with('-'));
  sub.add_option("--keep", glossary.options.keep, kKeepHelp)->allow_extra_args(false);
  add_tables(sub, glossary.options.tables);
  sub.add_option("--terms", glossary.terms,
                 "Terms for each line: source, target, source, target..., with tabs between");
}

inline void add_search(CLI::App& sub, int& beam, Precision& precision, std::string& device) {
  sub.add_option("--beam", beam,
                 "Width of the search (default: 4 if neural, 6 for the paper preset, 30 if statistical)")
      ->check(CLI::PositiveNumber);
  add_named(sub, "--precision", precision,
            "For a neural model (default: int8, which a GPU takes as bfloat16)");
  sub.add_option("--device", device, "Where a neural model runs: cpu, cuda or cuda:N")->capture_default_str();
}

}  // namespace termwise::cli
