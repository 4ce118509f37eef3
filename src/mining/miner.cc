#include "mining/miner.h"

#include <cmath>

#include "base/strings.h"
#include "mining/citation.h"
#include "mining/consistency.h"
#include "mining/phrase_table.h"

namespace termwise::mining {
namespace {

// Of a source's occurrences, the share that must be aligned to its target.
constexpr double kLeastAlignedShare = 0.4;
// Below this p(source | target), the target mostly translates something else.
constexpr double kLeastBackward = 0.05;
// A phrase with the same content word beside it in this share of its occurrences is a piece of a longer one.
constexpr double kFragmentShare = 0.75;
constexpr double kLeastNounhood = 0.5;
constexpr double kMostGenerality = 0.95;
// In tokens.
constexpr size_t kExampleLength = 12;

std::vector<Place> places_of(std::span<const Occurrence> occurrences, Range Occurrence::* side) {
  std::vector<Place> places;
  for (const Occurrence& occurrence : occurrences) places.push_back({occurrence.pair, occurrence.*side});
  return places;
}

size_t count_segments(std::span<const Place> places) {
  HashSet<size_t> pairs;
  for (const Place place : places) pairs.insert(place.pair);
  return pairs.size();
}

// The share of the places with the commonest content word on one side, past any hyphen.
double neighbour_share(const TaggedSide& side, std::span<const Place> places, int step) {
  HashMap<PhraseKey, size_t> counts;
  size_t most = 0;
  for (const auto [pair, range] : places) {
    const size_t length = side.side.length(pair);
    size_t at = step < 0 ? range.begin - size_t{1} : range.end;
    if (at < length && contains(std::array{"-", "·", "/"}, side.side.word(pair, at))) at += step;
    if (at < length && side.side.is_content(pair, at))
      most = std::max(most, ++counts[side.lemmas.key(pair, range_of(at, at + 1))]);
  }
  return static_cast<double>(most) / static_cast<double>(places.size());
}

bool is_fragment(const TaggedSide& side, std::span<const Place> places) {
  return std::max(neighbour_share(side, places, -1), neighbour_share(side, places, 1)) >= kFragmentShare;
}

bool is_name(const TaggedSide& side, std::span<const Place> places) {
  return share_of(places, [&](Place place) { return contains(side.names[place.pair], place.range); }) >= 0.5;
}

// A short sentence that writes both sides as the entry does, if there is one.
size_t choose_example(const TaggedCorpus& corpus, const MinedTerm& term,
                      std::span<const Occurrence> occurrences) {
  return std::ranges::min(occurrences, {},
                          [&](const Occurrence& at) {
                            const size_t length = corpus.source.side.length(at.pair);
                            return std::pair(
                                corpus.source.side.text(at.pair, at.source) != term.source ||
                                    corpus.target.side.text(at.pair, at.target) != term.target,
                                std::max(length, kExampleLength) - std::min(length, kExampleLength));
                          })
      .pair;
}

// The entry for a source phrase, if it deserves one. Its score still lacks the consistency.
std::optional<MinedTerm> propose(const TaggedCorpus& corpus, const PhraseTable& table, size_t phrase,
                                 const MiningCriteria& criteria) {
  const std::vector<Translation> translations = table.translations(phrase);
  if (translations.empty()) return std::nullopt;
  const Translation& best = translations[0];
  const std::vector<Place> all_sources = places_of(table.occurrences(phrase), &Occurrence::source);
  const std::vector<Place> sources = places_of(best.occurrences, &Occurrence::source);
  const std::vector<Place> targets = places_of(best.occurrences, &Occurrence::target);
  MinedTerm term{.count = count_segments(sources), .forward = best.forward, .backward = best.backward};
  const double aligned_share = static_cast<double>(sources.size()) / static_cast<double>(all_sources.size());
  if (term.count < criteria.min_count ||
      aligned_share < kLeastAlignedShare * criteria.min_consistency / 0.7 || term.backward < kLeastBackward)
    return std::nullopt;
  if (is_fragment(corpus.source, sources) || is_fragment(corpus.target, targets)) return std::nullopt;

  const bool named = is_name(corpus.source, sources) || is_name(corpus.target, targets);
  term.kind = named ? Kind::kEntity : Kind::kTerm;
  if (criteria.kinds == (named ? MinedKinds::kTerms : MinedKinds::kEntities)) return std::nullopt;
  double generality = 0;
  if (!named) {
    const double from = corpus.source.tagger->nounhood(sources);
    const double to = corpus.target.tagger->nounhood(targets);
    if ((from != 0 || to != 0) && (std::min(from, to) <= -0.75 || from + to < kLeastNounhood))
      return std::nullopt;
    generality =
        std::max(corpus.source.tagger->generality(sources[0]), corpus.target.tagger->generality(targets[0]));
    if (generality > kMostGenerality) return std::nullopt;
  }

  term.source = citation_form(corpus.source, sources, named);
  term.target = citation_form(corpus.target, targets, named);
  if (count_chars(term.source) < 2 ||
      count_chars(term.target) < (corpus.languages.target.uses_spaces() ? 2 : 1))
    return std::nullopt;
  term.example = choose_example(corpus, term, best.occurrences);
  term.score = std::log2(1 + static_cast<double>(term.count)) * (1 - generality) *
               std::sqrt(term.forward * term.backward);
  return term;
}

}  // namespace

std::vector<MinedTerm> mine(const TaggedCorpus& corpus, const MiningCriteria& criteria,
                            const Progress& progress) {
  const PhraseTable table(corpus.aligned, corpus.source.lemmas, corpus.target.lemmas, criteria.min_count);
  std::vector<std::optional<MinedTerm>> proposals(table.size());
  parallel_for(table.size(),
               [&](size_t phrase) { proposals[phrase] = propose(corpus, table, phrase, criteria); });
  std::vector<MinedTerm> mined;
  std::vector<Term> terms;
  for (std::optional<MinedTerm>& proposal : proposals) {
    if (!proposal) continue;
    terms.push_back({.source = proposal->source, .target = proposal->target});
    mined.push_back(std::move(*proposal));
  }

  const std::vector<Adherence> adherence =
      measure_adherence(corpus.aligned, corpus.languages, std::move(terms), progress);
  for (size_t i = 0; i < mined.size(); ++i) {
    mined[i].consistency = static_cast<double>(adherence[i].followed) /
                           static_cast<double>(std::max<size_t>(adherence[i].matched, 1));
    mined[i].score *= mined[i].consistency;
  }
  std::erase_if(mined, [&](const MinedTerm& term) { return term.consistency < criteria.min_consistency; });
  std::ranges::stable_sort(mined, std::greater(), &MinedTerm::score);
  return mined;
}

}  // namespace termwise::mining
