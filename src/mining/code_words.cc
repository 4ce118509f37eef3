#include "mining/code_words.h"

#include "base/strings.h"

namespace termwise::mining {
namespace {

constexpr size_t kLongestAcronym = 5;

// "SSLCertError" has SSL, Cert and Error.
std::vector<std::string> humps(const std::string& word) {
  std::vector<std::string> parts(1);
  for (size_t i = 0; i < word.size(); ++i) {
    if (i > 0 && is_upper(word[i]) && (is_lower(word[i - 1]) || is_lower(word[i + 1]))) parts.emplace_back();
    parts.back() += word[i];
  }
  return parts;
}

}  // namespace

bool is_code_word(const std::string& word, const Dictionary& english) {
  if (!is_ascii(word) || word.empty() || !is_ascii_letter(word[0])) return false;
  // But "U.S" is an abbreviation.
  if (word.find_first_of(".:") != std::string::npos)
    return std::ranges::any_of(split_any(word, ".:"), [](std::string_view part) { return part.size() > 1; });
  if (!has_inner_capital(word) || contains(english.stems(word), word)) return false;
  if (is_all_capitals(word)) return word.size() > kLongestAcronym;
  const std::vector<std::string> parts = humps(word);
  const auto is_common = [&](const std::string& part) {
    return part.size() > 2 && !is_all_capitals(part) && english.has(fold(part));
  };
  if (is_lower(word[0]))
    return parts[0].size() > 1 && std::ranges::any_of(std::span(parts).subspan(1), is_common);
  // A product's name mostly starts with a word of its own, as in "LibreOffice".
  const bool starts_oddly = parts[0].size() > 2 && !is_all_capitals(parts[0]) && !is_common(parts[0]);
  const bool is_surname = parts[0] == "Mc" || parts[0] == "Mac" || parts[0] == "De";
  return !is_surname && (parts.size() > 2 || (!starts_oddly && std::ranges::any_of(parts, is_common)));
}

}  // namespace termwise::mining
