// Lines and their translations as they pass between ranks.
#pragma once

#include "termwise/translator.h"

namespace termwise::cli {

struct Answer {
  std::vector<Translation> translations;
  std::string error;  // instead of those
};

// No message is empty.
std::string to_message(const std::vector<Line>& lines);
std::string to_message(const Answer& answer);
std::vector<Line> lines_in(const std::string& message);
Answer answer_in(const std::string& message);

}  // namespace termwise::cli
