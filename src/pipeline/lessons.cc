#include "pipeline/lessons.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/strings.h"

namespace termwise {
namespace {

using Kind = TermPlace::Kind;

constexpr size_t kBlock = 256;
constexpr size_t kBlocksAtOnce = 64;

// Chances: that a pair is annotated, and that a term is followed by another.
constexpr double kAnnotated = 0.55;
constexpr double kOneMore = 0.6;
// How a term's target is shown, and the chance of each way.
enum Shown : uint8_t { kStandIn, kSpliced, kJumbled, kBaseForm, kAsItStands };
constexpr std::array kShownAs{0.04, 0.22, 0.1, 0.5, 0.14};
// The chance that a term's source is swapped for another's. Only the target then tells which article and
// endings go with it.
constexpr double kSwapped = 0.5;

// Glossaries list mostly single words.
double weight_of(const TermPlace& place) {
  if (place.kind != Kind::kPhrase) return place.kind == Kind::kEntry ? 2 : 0.3;
  return 1.0 / (1 << 2 * std::min<ptrdiff_t>(std::ranges::count(place.base, ' '), 3));
}

std::string_view last_word(std::string_view text) { return text.substr(text.rfind(' ') + 1); }

// The start of one word, and the end of another.
std::string splice(std::string_view first, std::string_view second, Random& random) {
  const auto start = [&](std::string_view word) {
    return first_chars(word, 1 + draw_below(random, count_chars(word)));
  };
  const std::string head(start(first));
  return head + to_lower(second.substr(start(second).size()));
}

// Letters of a word at random. They repeat, so a model must keep its place in order to copy them.
std::string jumble(std::string_view word, Random& random) {
  std::u32string letters;
  for (size_t at = 0; at < word.size();) letters += next_char(word, at);
  std::erase_if(letters, [](char32_t c) { return !is_word_char(c); });
  if (letters.empty()) return std::string(word);
  std::string result;
  for (size_t left = 4 + draw_below(random, 9); left > 0; --left)
    append_char(result, letters[draw_below(random, letters.size())]);
  return result;
}

}  // namespace

std::optional<Lessons::Term> Lessons::other_term(Random& random) const {
  for (int tries = 0; tries < 8; ++tries) {
    const size_t pair = draw_below(random, places_.size());
    if (places_[pair].empty()) continue;
    const TermPlace& place = places_[pair][draw_below(random, places_[pair].size())];
    if (place.kind != Kind::kProtected) return Term{place.source.in(pairs_[pair].source), place.base};
  }
  return std::nullopt;
}

std::string Lessons::other_word(Random& random) const {
  const std::optional<Term> term = other_term(random);
  return term ? std::string(last_word(term->target)) : neural::stand_in(0);
}

// A like ending mostly means a like number and class.
std::string_view Lessons::other_source(std::string_view own, Random& random) const {
  const auto is_like = [&](std::string_view other) {
    return (is_unspaced(last_char(own)) ? is_unspaced(last_char(other))
                                        : last_char(other) == last_char(own)) &&
           contains(other, ' ') == contains(own, ' ') &&
           is_upper(first_char(other)) == is_upper(first_char(own));
  };
  for (int tries = 0; tries < 100; ++tries) {
    if (const std::optional<Term> term = other_term(random); term && is_like(term->source))
      return term->source;
  }
  return own;
}

Lessons::Use Lessons::vary(const TermPlace& place, const SegmentPair& pair, Random& random) const {
  Use use{place};
  std::string& shown = use.place.base;
  const std::string_view own = place.target.in(pair.target);
  const size_t way = place.kind == Kind::kProtected ? size_t{kStandIn} : draw_weighted(random, kShownAs);
  if (way == kStandIn)
    shown = neural::stand_in(draw_below(random, draw_uniform(random) < 0.8 ? 4 : neural::kStandIns));
  if (way == kAsItStands) shown = own;
  if (way == kSpliced || way == kJumbled) {
    shown = other_word(random);
    for (size_t parts = draw_below(random, 3); parts > 0; --parts)
      shown = splice(shown, other_word(random), random);
    // It ends as the word that it replaces, so that its article still fits.
    shown = splice(shown, last_word(own), random);
    if (way == kJumbled) shown = jumble(to_lower(shown), random);
    if (is_upper(first_char(last_word(own)))) shown = capitalize(shown);
  }
  if (way <= kJumbled) use.target = shown;
  if (place.kind == Kind::kProtected) {
    use.source = shown;
  } else if (way != kStandIn && draw_uniform(random) < kSwapped) {
    use.source = other_source(place.source.in(pair.source), random);
  }
  return use;
}

std::vector<Lessons::Use> Lessons::choose(size_t pair, Random& random) const {
  const TermPlaces& places = places_[pair];
  std::vector<Use> uses;
  if (!shape_.annotation.general) {
    for (const TermPlace& place : places) {
      if (place.kind == Kind::kEntry) uses.push_back({place});
    }
    return uses;
  }
  std::vector<double> weights;
  for (const TermPlace& place : places) weights.push_back(weight_of(place));
  for (size_t tries = 0; draw_uniform(random) < (tries == 0 ? kAnnotated : kOneMore); ++tries) {
    if (std::ranges::all_of(weights, [](double weight) { return weight == 0; })) break;
    const TermPlace& place = places[draw_weighted(random, weights)];
    // A model that is not shown the target cannot learn a made-up one.
    if (shape_.annotation.target) uses.push_back(vary(place, pairs_[pair], random));
    if (!shape_.annotation.target && place.kind != Kind::kProtected) uses.push_back({place});
    for (size_t i = 0; i < places.size(); ++i) {
      if (places[i].source.overlaps(place.source) || places[i].target.overlaps(place.target)) weights[i] = 0;
    }
  }
  return uses;
}

void Lessons::add_example(const SegmentPair& pair, std::vector<Use> uses, neural::IdBlock& block) const {
  // Orders the uses by one side, and returns its text with the replacements made and the spans moved.
  const auto rewrite = [&](std::string_view text, Span TermPlace::* side, std::string Use::* replacement) {
    std::ranges::sort(uses, {}, [&](const Use& use) { return (use.place.*side).begin; });
    std::string result;
    size_t at = 0;
    for (Use& use : uses) {
      Span& span = use.place.*side;
      result += Span{std::exchange(at, span.end), span.begin}.in(text);
      const std::string_view own = (use.*replacement).empty() ? span.in(text) : use.*replacement;
      span = {result.size(), result.size() + own.size()};
      result += own;
    }
    return result += text.substr(at);
  };
  const neural::Annotator annotator(shape_, subwords_);
  const std::string source_text = rewrite(pair.source, &TermPlace::source, &Use::source);
  std::vector<neural::Mark> marks;
  for (const Use& use : uses) marks.push_back({use.place.source, use.place.base});
  neural::Source source;
  source.add(prompt_);
  annotator.read(source_text, marks, source);
  source.add(std::array{subwords_.source_end()});

  const std::string target_text = rewrite(pair.target, &TermPlace::target, &Use::target);
  std::vector<Span> terms;
  for (const Use& use : uses) terms.push_back(use.place.target);
  neural::Pieces target = annotator.write(target_text, terms);
  target.push_back(shape_.end);
  block.add(source, target);
}

size_t Lessons::write(neural::IdWriter& file, size_t versions, uint64_t seed,
                      const Progress& progress) const {
  const size_t count = pairs_.size() * versions;
  std::atomic<size_t> annotated = 0;
  for (size_t first = 0; first < count; first += kBlock * kBlocksAtOnce) {
    progress(static_cast<double>(first) / static_cast<double>(count));
    std::vector<neural::IdBlock> blocks(kBlocksAtOnce);
    parallel_blocks(std::min(count - first, kBlock * kBlocksAtOnce), kBlock, [&](size_t begin, size_t end) {
      Random random(checksum(std::to_string(first + begin), seed));
      for (size_t i = first + begin; i < first + end; ++i) {
        const size_t pair = i % pairs_.size();
        std::vector<Use> uses = choose(pair, random);
        annotated += uses.empty() ? 0 : 1;
        add_example(pairs_[pair], std::move(uses), blocks[begin / kBlock]);
      }
    });
    for (const neural::IdBlock& block : blocks) file.add(block);
  }
  return annotated;
}

}  // namespace termwise
