// The term report: one JSON object for each line.
#pragma once

#include "termwise/translator.h"

namespace termwise {

// Without a line end. Lists other than "terms" are left out when they are empty.
std::string report_line(size_t line_number, const Translation& translation);

}  // namespace termwise
