#include "mining/citation.h"

namespace termwise::mining {
namespace {

constexpr double kDiscount = 0.05;

double weight(const TaggedSide& side, Place place, bool is_name) {
  const auto [pair, range] = place;
  const Words words = side.side.words().sentences[pair];
  double weight = 1;
  // The plural of "United States" is part of the name.
  if (side.lemmas.is_inflected(words[range.end - 1])) weight *= is_name ? 0.5 : kDiscount;
  if (range.begin == 0 && is_upper(first_char(side.side.word(pair, 0)))) weight *= kDiscount;
  for (size_t i = range.begin; i + 1 < range.end; ++i) {
    for (const std::string& ending : side.language.list("oblique-endings")) {
      if (side.side.word(pair, i).ends_with(ending)) weight *= kDiscount;
    }
  }
  // Headings and labels capitalise common nouns.
  if (!is_name && !side.language.has("capital-nouns") && any_char(side.side.text(pair, range), is_upper))
    weight *= 0.3;
  return weight;
}

}  // namespace

std::string_view citation_form(const TaggedSide& side, std::span<const Place> places, bool is_name) {
  HashMap<std::string_view, double> weights;
  std::string_view best;
  double most = 0;
  for (const Place place : places) {
    const std::string_view text = side.side.text(place.pair, place.range);
    if (const double sum = weights[text] += weight(side, place, is_name); sum > most)
      std::tie(best, most) = std::pair(text, sum);
  }
  return best;
}

}  // namespace termwise::mining
