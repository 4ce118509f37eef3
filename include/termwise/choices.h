// The names that users give to the values of each enumeration, on the command line, in JSON and in Python.
#pragma once

#include <array>
#include <string_view>

#include "termwise/align.h"
#include "termwise/error.h"
#include "termwise/mine.h"
#include "termwise/texts.h"

namespace termwise {

// In the order of the values.
template <class Choice>
constexpr auto kNames = nullptr;
template <>
inline constexpr auto kNames<Aligner> = std::array{"diagonal", "hmm", "ibm4", "itg", "scfg"};
template <>
inline constexpr auto kNames<EngineKind> = std::array{"statistical", "neural"};
template <>
inline constexpr auto kNames<Markup> = std::array{"none", "xml", "html"};
template <>
inline constexpr auto kNames<MemoryUse> = std::array{"none", "used", "partly", "overruled"};
template <>
inline constexpr auto kNames<MinedKinds> = std::array{"entities", "terms", "all"};
template <>
inline constexpr auto kNames<Precision> = std::array{"int8", "fp32"};
template <>
inline constexpr auto kNames<Preset> = std::array{"default", "paper", "tiny", "small", "base"};
template <>
inline constexpr auto kNames<Segmentation> = std::array{"none", "best", "lattice"};
template <>
inline constexpr auto kNames<Splitting> = std::array{"0", "1", "nonewlines"};
template <>
inline constexpr auto kNames<Symmetrization> = std::array{"grow-diag-final-and", "intersection", "union"};
template <>
inline constexpr auto kNames<Term::Status> = std::array{"forbidden", "admitted", "allowed", "preferred"};
template <>
inline constexpr auto kNames<TermUse::How> = std::array{"model", "forced", "missed"};

template <class Choice>
const char* choice_name(Choice choice) {
  return kNames<Choice>.at(static_cast<size_t>(choice));
}

// Throws UsageError, with the name of the option and all its choices.
template <class Choice>
Choice parse_choice(std::string_view name, std::string_view option) {
  std::string listed;
  for (size_t i = 0; i < kNames<Choice>.size(); ++i) {
    if (name == kNames<Choice>[i]) return static_cast<Choice>(i);
    listed.append(i == 0 ? "" : ", ").append(kNames<Choice>[i]);
  }
  throw UsageError(std::string(option) + " must be one of " + listed);
}

}  // namespace termwise
