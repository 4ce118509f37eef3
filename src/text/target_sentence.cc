#include "text/target_sentence.h"

#include <algorithm>

namespace termwise {

void replace(TargetSentence& target, Span span, std::string_view text) {
  target.text.replace(span.begin, span.size(), text);
  const auto move = [&](Span& moved) {
    if (moved.size() == 0 || moved.end <= span.begin) return;
    moved.begin =
        moved.begin >= span.end ? moved.begin + text.size() - span.size() : std::min(moved.begin, span.begin);
    moved.end = std::max(moved.end, span.end) + text.size() - span.size();
  };
  for (Place& place : target.places) move(place.span);
  for (WordLink& link : target.links) move(link.target);
}

bool is_placed(const TargetSentence& target, Span span) {
  return std::ranges::any_of(target.places, [&](const Place& place) { return place.span.overlaps(span); });
}

TargetSentence copy_sentence(const SourceSentence& source) {
  TargetSentence target{.text = source.text};
  for (const Constraint& constraint : source.constraints) target.places.push_back({constraint.span, true});
  for (const Token& token : source.wants_links ? source.tokens : std::vector<Token>())
    target.links.push_back({token, token});
  for (size_t c = 0; c < source.constraints.size(); ++c)
    replace(target, target.places[c].span, source.constraints[c].targets[0]);
  return target;
}

void add_features(NamedValues& sum, const NamedValues& more) {
  sum.resize(std::max(sum.size(), more.size()));
  for (size_t f = 0; f < more.size(); ++f) sum[f] = {more[f].first, sum[f].second + more[f].second};
}

}  // namespace termwise
