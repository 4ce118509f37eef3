// Completing commands, options and their values in a shell.
#pragma once

#include <CLI/CLI.hpp>
#include <span>

namespace termwise::cli {

// For bash, zsh or fish. The script asks the program itself, with the words that were typed after kAsk.
std::string completion_script(const std::string& shell);
constexpr std::string_view kAsk = "__complete";

// What may stand for the last of `words`, a line for each. Nothing where the shell should offer files.
std::string complete(const CLI::App& program, std::span<char*> words);

}  // namespace termwise::cli
