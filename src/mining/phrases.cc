#include "mining/phrases.h"

#include <algorithm>

namespace termwise::mining {
namespace {

bool is_term_like(const Side& side, size_t pair, Range range) {
  if (range.size() > kLongestTermLikePhrase) return false;
  for (size_t i = range.begin; i < range.end; ++i) {
    if (is_protected(side.token(pair, i).kind)) return false;
  }
  return side.is_content(pair, range.begin) && side.is_content(pair, range.end - 1);
}

}  // namespace

std::optional<Range> project(std::span<const align::Link> links, Range source) {
  Range target{UINT16_MAX, 0};
  for (const align::Link link : links) {
    if (!source.holds(link.source)) continue;
    target.begin = std::min(target.begin, link.target);
    target.end = std::max<uint16_t>(target.end, link.target + 1);
  }
  const bool leaks = std::ranges::any_of(
      links, [&](align::Link link) { return target.holds(link.target) && !source.holds(link.source); });
  return target.end == 0 || leaks ? std::nullopt : std::optional(target);
}

std::vector<PhrasePair> term_like_phrases(const AlignedCorpus& corpus, size_t pair) {
  const std::span<const align::Link> links = corpus.links(pair);
  const size_t length = corpus.source().length(pair);
  std::vector<bool> linked(length);
  for (const align::Link link : links) linked[link.source] = true;
  std::vector<PhrasePair> phrases;
  for (size_t begin = 0; begin < length; ++begin) {
    for (size_t end = begin + 1; end <= std::min(length, begin + kLongestTermLikePhrase); ++end) {
      const Range source = range_of(begin, end);
      if (!linked[begin] || !linked[end - 1] || !is_term_like(corpus.source(), pair, source)) continue;
      const std::optional<Range> target = project(links, source);
      if (target && is_term_like(corpus.target(), pair, *target))
        phrases.push_back({corpus.source().span(pair, source), corpus.target().span(pair, *target)});
    }
  }
  return phrases;
}

}  // namespace termwise::mining
