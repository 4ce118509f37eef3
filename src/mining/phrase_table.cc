#include "mining/phrase_table.h"

#include "base/strings.h"
#include "mining/phrases.h"

namespace termwise::mining {
namespace {

// In characters.
constexpr size_t kShortestCompound = 9;

template <class Visit>
void each_candidate(const Side& side, const Visit& visit) {
  for (size_t pair = 0; pair < side.size(); ++pair) {
    for (size_t begin = 0; begin < side.length(pair); ++begin) {
      for (size_t end = begin + 1; end <= std::min(side.length(pair), begin + kLongestPhrase); ++end) {
        if (const Range range = range_of(begin, end); is_candidate(side, pair, range)) visit(pair, range);
      }
    }
  }
}

// The aligner often links a compound to only one of the words that translate it.
bool may_be_compound(const Side& side, const Language& language, size_t pair, Range range) {
  return range.size() == 1 && count_chars(side.word(pair, range.begin)) >= kShortestCompound &&
         language.has("compounds");
}

Range aligned_target(const AlignedCorpus& corpus, const LanguagePair& languages, size_t pair, Range source) {
  const Side& side = corpus.target();
  const std::span<const align::Link> links = corpus.links(pair);
  Range target = project(links, source).value_or(Range());
  // Articles and prepositions are often linked to the noun beside them, and are no part of its translation.
  while (target.size() > 0 && !side.is_content(pair, target.begin)) ++target.begin;
  while (target.size() > 0 && !side.is_content(pair, target.end - 1)) --target.end;
  if (target.size() == 0) return {};
  if (target.size() == 1 && may_be_compound(corpus.source(), languages.source, pair, source)) {
    const auto is_left_out = [&](size_t position) {
      return position < side.length(pair) && side.is_content(pair, position) &&
             !std::ranges::contains(links, position, &align::Link::target);
    };
    if (is_left_out(target.begin - size_t{1})) {
      --target.begin;
    } else if (is_left_out(target.end)) {
      ++target.end;
    }
  }
  const auto is_translated = [&](size_t position) {
    return std::ranges::any_of(
        links, [&](align::Link link) { return link.source == position && target.holds(link.target); });
  };
  const bool is_covered = (is_translated(source.begin) && is_translated(source.end - 1)) ||
                          (source.size() == 2 && may_be_compound(side, languages.target, pair, target));
  return is_covered && is_candidate(side, pair, target) ? target : Range();
}

}  // namespace

bool joins_words(const Side& side, size_t pair, size_t position) {
  if (position == 0 || position + 1 >= side.length(pair)) return false;
  const Token mark = side.token(pair, position);
  return contains(std::array{"-", "'", "’", "·", "・"}, side.word(pair, position)) &&
         side.token(pair, position - 1).end == mark.begin && side.token(pair, position + 1).begin == mark.end;
}

bool is_candidate(const Side& side, size_t pair, Range range) {
  if (range.size() > kLongestPhrase || !side.is_content(pair, range.begin) ||
      !side.is_content(pair, range.end - 1))
    return false;
  for (size_t i = range.begin + 1; i + 1 < range.end; ++i) {
    const TokenKind kind = side.token(pair, i).kind;
    if (is_protected(kind) || (kind == TokenKind::kPunctuation && !joins_words(side, pair, i))) return false;
  }
  return true;
}

PhraseTable::PhraseTable(const AlignedCorpus& corpus, const LanguagePair& languages, const Lemmas& source,
                         const Lemmas& target, size_t min_count)
    : target_(target) {
  struct Seen {
    uint32_t count = 0;
    uint32_t number = UINT32_MAX;
  };
  HashMap<PhraseKey, Seen> phrases;
  each_candidate(corpus.source(),
                 [&](size_t pair, Range range) { ++phrases[source.key(pair, range)].count; });
  boost::unordered::erase_if(phrases, [&](const auto& phrase) { return phrase.second.count < min_count; });
  phrases.rehash(0);
  each_candidate(corpus.source(), [&](size_t pair, Range range) {
    const Range aligned = aligned_target(corpus, languages, pair, range);
    if (aligned.size() > 0) ++target_counts_[target.key(pair, aligned)];
    const auto found = phrases.find(source.key(pair, range));
    if (found == phrases.end()) return;
    Seen& seen = found->second;
    if (seen.number == UINT32_MAX) {
      seen.number = occurrences_.size();
      occurrences_.emplace_back().reserve(seen.count);
    }
    occurrences_[seen.number].push_back({static_cast<uint32_t>(pair), range, aligned});
  });
}

std::vector<Translation> PhraseTable::translations(size_t phrase) const {
  std::vector<Translation> result;
  HashMap<PhraseKey, size_t> numbers;
  double total = 0;
  for (const Occurrence& occurrence : occurrences_[phrase]) {
    if (occurrence.target.size() == 0) continue;
    const auto [number, is_new] =
        numbers.try_emplace(target_.key(occurrence.pair, occurrence.target), result.size());
    if (is_new) result.emplace_back();
    result[number->second].occurrences.push_back(occurrence);
    ++total;
  }
  for (const auto& [key, number] : numbers) {
    const auto count = static_cast<double>(result[number].occurrences.size());
    result[number].forward = count / total;
    result[number].backward = count / target_counts_.at(key);
  }
  std::ranges::stable_sort(result, std::greater(), &Translation::forward);
  return result;
}

}  // namespace termwise::mining
