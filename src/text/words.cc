#include "text/words.h"

#include "base/strings.h"
#include "text/tokenizer.h"

namespace termwise {

std::string without_spaces(std::string_view token) {
  std::string word(token);
  std::ranges::replace_if(word, is_ascii_space, '_');
  return word;
}

std::vector<std::string> words_of(std::string_view line, const Language* language) {
  std::vector<std::string> words;
  if (language == nullptr) {
    for_each_piece(line, is_ascii_space, [&](std::string_view word) { words.emplace_back(word); });
    return words;
  }
  const std::string text = to_nfc(line);
  for (const Token& token : tokenize(text, *language)) words.push_back(without_spaces(token.in(text)));
  return words;
}

}  // namespace termwise
