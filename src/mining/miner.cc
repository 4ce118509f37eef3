#include "mining/miner.h"

#include <cmath>

#include "base/strings.h"
#include "mining/citation.h"
#include "mining/consistency.h"
#include "mining/phrase_table.h"

namespace termwise::mining {
namespace {

// Of the consistency that is asked for, the share that the word links alone must show.
constexpr double kLeastAlignedShare = 0.5;
// In segments. A rarer pair may be an accident of the aligner.
constexpr size_t kSureCount = 10;
// Below this p(source | target), the target mostly translates something else.
constexpr double kLeastBackward = 0.05;
constexpr double kLeastBackwardIfRare = 0.3;
// A phrase with the same content word beside it in this share of its occurrences is a piece of a longer one.
constexpr double kFragmentShare = 0.65;
// The two languages' nounhoods must add up to the first, and each must be above the second.
constexpr double kLeastNounhood = 0.5;
constexpr double kNoNoun = -0.75;
constexpr double kLeastTermhood = 0.05;
// An entry that says "leave this as it is" tells a translator less.
constexpr double kCopyWeight = 0.4;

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
    if (at >= length) continue;
    // "位 ASCII" is a piece of "7 位 ASCII".
    if (side.side.is_content(pair, at) ||
        (range.size() > 1 && side.side.token(pair, at).kind == TokenKind::kNumber && step < 0))
      most = std::max(most, ++counts[side.lemmas.key(pair, range_of(at, at + 1))]);
  }
  return static_cast<double>(most) / static_cast<double>(places.size());
}

// Neither a piece of a longer phrase, nor code.
bool is_whole(const TaggedSide& side, std::span<const Place> places) {
  const auto is_flawed = [&](Place place) {
    const Words words = side.side.ids(place.pair, place.range);
    return opens_compound(side.side, place.pair, place.range) || side.tagger->cuts_word(place) ||
           std::ranges::any_of(words, [&](WordId word) { return side.lemmas.is_code(word); });
  };
  return share_of(places, is_flawed) < 0.5 && neighbour_share(side, places, -1) < kFragmentShare &&
         neighbour_share(side, places, 1) < kFragmentShare;
}

bool is_name(const TaggedSide& side, std::span<const Place> places) {
  return share_of(places, [&](Place place) { return contains(side.names[place.pair], place.range); }) >= 0.5;
}

// As a first name is.
bool is_part_of_name(const TaggedSide& side, std::span<const Place> places) {
  return share_of(places, [&](Place place) {
           return std::ranges::any_of(side.names[place.pair], [&](Range name) {
             return name.holds(place.range.begin) && name.holds(place.range.end - 1);
           });
         }) >= 0.5;
}

// The median.
double generality(const TaggedSide& side, std::span<const Place> places) {
  std::vector<double> values;
  for (const Place place : places) values.push_back(side.tagger->generality(place));
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// The most probable translation of a source phrase, and the tests that it must pass.
class Candidate {
 public:
  Candidate(const TaggedCorpus& corpus, const Translation& translation, size_t source_occurrences)
      : corpus_(corpus),
        translation_(translation),
        sources_(places_of(translation.occurrences, &Occurrence::source)),
        targets_(places_of(translation.occurrences, &Occurrence::target)),
        count_(count_segments(sources_)),
        aligned_share_(static_cast<double>(sources_.size()) / static_cast<double>(source_occurrences)) {}

  // Its score still lacks the consistency.
  std::optional<MinedTerm> entry(const MiningCriteria& criteria) const {
    if (!is_well_attested(criteria) || !is_whole(corpus_.source, sources_) ||
        !is_whole(corpus_.target, targets_))
      return std::nullopt;
    const bool named = is_name(corpus_.source, sources_) || is_name(corpus_.target, targets_);
    if (criteria.kinds == (named ? MinedKinds::kTerms : MinedKinds::kEntities)) return std::nullopt;
    const double special = named ? 1 : termhood();
    if (special < kLeastTermhood) return std::nullopt;

    Citation citation = cite(corpus_, translation_, named);
    if (count_chars(citation.source) < 2 ||
        (count_chars(citation.target) < 2 && corpus_.languages.target.uses_spaces()))
      return std::nullopt;
    // Words that are left as they are, and are not names, are mostly quoted from a program or its screen.
    const bool copied = citation.source == citation.target;
    if (copied && !named && (count_ < kSureCount || !is_all_capitals(citation.source))) return std::nullopt;
    const double certainty =
        std::log2(1 + static_cast<double>(count_)) * std::sqrt(translation_.forward * translation_.backward);
    return MinedTerm{.source = std::move(citation.source),
                     .target = std::move(citation.target),
                     .kind = named ? Kind::kEntity : Kind::kTerm,
                     .count = count_,
                     .forward = translation_.forward,
                     .backward = translation_.backward,
                     .score = certainty * special * (copied ? kCopyWeight : 1),
                     .example = citation.example};
  }

 private:
  bool is_well_attested(const MiningCriteria& criteria) const {
    return count_ >= criteria.min_count && aligned_share_ >= kLeastAlignedShare * criteria.min_consistency &&
           translation_.backward >= (count_ < kSureCount ? kLeastBackwardIfRare : kLeastBackward);
  }

  // 0 for what is no noun phrase, or an everyday one.
  double termhood() const {
    if (is_part_of_name(corpus_.source, sources_) || is_part_of_name(corpus_.target, targets_)) return 0;
    const double from = corpus_.source.tagger->nounhood(sources_);
    const double to = corpus_.target.tagger->nounhood(targets_);
    const bool is_judged = from != 0 || to != 0;
    if (is_judged && (std::min(from, to) <= kNoNoun || from + to < kLeastNounhood)) return 0;
    return 1 - std::max(generality(corpus_.source, sources_), generality(corpus_.target, targets_));
  }

  const TaggedCorpus& corpus_;
  const Translation& translation_;
  std::vector<Place> sources_;
  std::vector<Place> targets_;
  size_t count_;
  double aligned_share_;
};

}  // namespace

std::vector<MinedTerm> mine(const TaggedCorpus& corpus, const MiningCriteria& criteria,
                            const Progress& progress) {
  const PhraseTable table(corpus.aligned, corpus.languages, corpus.source.lemmas, corpus.target.lemmas,
                          criteria.min_count);
  std::vector<std::optional<MinedTerm>> proposals(table.size());
  parallel_for(table.size(), [&](size_t phrase) {
    if (const std::vector<Translation> translations = table.translations(phrase); !translations.empty())
      proposals[phrase] =
          Candidate(corpus, translations[0], table.occurrences(phrase).size()).entry(criteria);
  });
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
