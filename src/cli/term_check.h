// Checking finished translations against a glossary, for `score`.
#pragma once

#include "cli/commands.h"
#include "metrics/term_success.h"

namespace termwise::cli {

struct TermCheck {
  struct Problem {
    size_t line;
    TermUse use;  // a missing term, or else a forbidden one
  };

  TermSuccess success;
  size_t segments = 0;
  size_t forbidden = 0;
  std::vector<Problem> problems;
};

// Of the lines of the arguments' source and their `translations`. Both write the arguments' report.
TermCheck check_lines(const ScoreArguments& arguments, const std::vector<std::string>& translations);
// Of each translated entry of a TMX, XLIFF or PO file, drafts included.
TermCheck check_bilingual(const ScoreArguments& arguments);

}  // namespace termwise::cli
