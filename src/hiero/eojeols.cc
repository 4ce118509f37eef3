#include "hiero/eojeols.h"

#include <algorithm>

#include "text/hangul.h"
#include "text/particles.h"

namespace termwise::hiero {
namespace {

bool ends_eojeol(const OutputWord& word, const Language& korean) {
  const std::string& text = word.piece.text;
  if (word.cased) return false;
  return text == "," || (word.piece.joins_left && korean.lists("last-particles", text)) ||
         std::ranges::any_of(korean.list("last-endings"),
                             [&](const std::string& ending) { return text.ends_with(ending); });
}

}  // namespace

void form_eojeols(const Language& korean, std::vector<OutputWord>& words) {
  std::vector<OutputWord> kept;
  for (size_t i = 0; i < words.size(); ++i) {
    OutputWord& word = words[i];
    Piece& piece = word.piece;
    const bool attached = piece.joins_left || (!kept.empty() && kept.back().piece.joins_right);
    if (word.cased || !attached || !hangul::is_syllable(first_char(piece.text))) {
      kept.push_back(std::move(word));
      continue;
    }
    if (kept.empty() || ends_eojeol(kept.back(), korean)) {
      if (is_particle(piece.text, korean) && words.size() > 1) continue;
      piece.joins_left = false;
      if (!kept.empty()) kept.back().piece.joins_right = false;
    } else if (const bool in_both_forms =
                   i + 1 < words.size() && words[i + 1].piece.text == "(" && words[i + 1].piece.joins_left;
               !in_both_forms) {
      const auto [size, particle] = agreeing_particle(kept.back().piece.text, piece.text, korean);
      word.model_text = piece.text.replace(0, size, particle);
    }
    kept.push_back(std::move(word));
  }
  words = std::move(kept);
}

}  // namespace termwise::hiero
