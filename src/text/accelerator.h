// Menu accelerators: the mark in "&File", "E&xit", "_Open" or "文件(&F)".
#pragma once

#include <optional>
#include <string>

namespace termwise {

struct Accelerator {
  char mark;
  std::string letter;
};

// Removes the accelerator from `text`, if it has exactly one.
std::optional<Accelerator> take_accelerator(std::string& text);

// Marks the same letter in `text` if it is there, or else the first. Text in another script gets "(&F)".
// Protected spans stay untouched.
void put_accelerator(std::string& text, const Accelerator& accelerator);

}  // namespace termwise
