#include "neural/loops.h"

#include <algorithm>

#include "text/unicode.h"

namespace termwise::neural {
namespace {

constexpr size_t kLongestPeriod = 24;
// Longer text may say a word twice where its source does not: "die die".
constexpr size_t kFewWords = 3;

// How many times in a row the last `period` pieces stand.
size_t repeats(std::span<const PieceId> pieces, size_t period) {
  size_t same = period;
  while (same < pieces.size() &&
         pieces[pieces.size() - 1 - same] == pieces[pieces.size() - 1 - same + period])
    ++same;
  return same / period;
}

}  // namespace

LoopGuard::LoopGuard(const Pieces& source, size_t words) {
  size_t most = 1;
  for (size_t end = 2; end <= source.size(); ++end) {
    for (size_t period = 1; period <= std::min(kLongestPeriod, end / 2); ++period)
      most = std::max(most, repeats(std::span(source).first(end), period));
  }
  most_repeats_ = most + (words > kFewWords ? 1 : 0);
  lone_word_ = words == 1;
}

bool LoopGuard::loops(const Pieces& pieces, const Subwords& subwords) const {
  const std::string_view last = subwords.text(pieces.back());
  if (lone_word_ && last.starts_with(' ') && count_chars(last) > 2 &&
      std::ranges::count(pieces, pieces.back()) > 1)
    return true;
  for (size_t period = 1; period <= std::min(kLongestPeriod, pieces.size() / 2); ++period) {
    const size_t count = repeats(pieces, period);
    if (count <= most_repeats_) continue;
    std::string text;
    for (const PieceId piece : std::span(pieces).last(period)) text += subwords.text(piece);
    // Words double their letters and syllables, and numbers their zeros.
    if ((text.size() > 3 && any_char(text, is_letter)) || count > most_repeats_ + 3) return true;
  }
  return false;
}

}  // namespace termwise::neural
