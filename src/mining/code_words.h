// Telling the names in a program from words. Manuals are full of them, and they need no glossary entry.
#pragma once

#include "glossary/dictionary.h"

namespace termwise::mining {

// "os.path", "makeLogRecord", "QuerySet" and "COUNTIFS" are code. "PostgreSQL", "iPhone" and "NATO" are not.
// Most code is English, whatever the text's language, so `english` is that dictionary.
bool is_code_word(const std::string& word, const Dictionary& english);

}  // namespace termwise::mining
