// Dividing a line into sentences.
#pragma once

#include <span>
#include <vector>

#include "text/language.h"
#include "text/protected_spans.h"

namespace termwise {

// For each token, whether a sentence starts there. Tabs and Unicode's line separators end a sentence too.
std::vector<bool> find_sentence_starts(std::string_view text, std::span<const Token> tokens,
                                       const Language& language);

// For text without case, where Unicode's rules find no ends: whether the last of `tokens` is a mark that
// would end a sentence.
bool is_full_stop(std::string_view text, std::span<const Token> tokens, const Language& language);

}  // namespace termwise
