#include "cli/words.h"

#include "base/strings.h"
#include "text/tokenizer.h"

namespace termwise::cli {

std::vector<std::string> words_of(std::string_view line, const Language* language) {
  std::vector<std::string> words;
  if (language == nullptr) {
    for_each_piece(line, is_ascii_space, [&](std::string_view word) { words.emplace_back(word); });
    return words;
  }
  const std::string text = to_nfc(line);
  for (const Token& token : tokenize(text, *language)) {
    // A tag may hold spaces, and a word must not.
    std::ranges::replace_if(words.emplace_back(token.in(text)), is_ascii_space, '_');
  }
  return words;
}

}  // namespace termwise::cli
