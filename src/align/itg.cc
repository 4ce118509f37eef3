#include "align/itg.h"

#include <ranges>

#include "bayes/hyperparameters.h"
#include "bayes/product.h"

namespace termwise::align {

using namespace itg;

Itg::Itg(Unigrams unigrams, bayes::PitmanYor word_prior)
    : unigrams_(std::move(unigrams)),
      word_priors_{word_prior, word_prior, word_prior},
      words_(word_priors_.begin(), word_priors_.end()),
      kinds_(kSymbols, bayes::Restaurant(kKindPrior)) {}

Itg::Draw Itg::kind_draw(Symbol symbol, Kind kind) {
  double choices = 0;
  for (uint8_t other = 0; other < kKinds; ++other)
    choices += may_rewrite(symbol, static_cast<Kind>(other)) ? 1 : 0;
  return {&kinds_[symbol], kind, may_rewrite(symbol, kind) ? 1 / choices : 0};
}

Itg::Draw Itg::word_draw(Kind kind, size_t i, size_t j, const Trellises& pair) {
  const auto& [forward, backward] = pair;
  bayes::Restaurant* restaurant = &words_[kind - kSourceWord];
  if (kind == kSourceWord) return {restaurant, forward.states[i], unigrams_[0][forward.states[i]]};
  if (kind == kTargetWord) return {restaurant, backward.states[j], unigrams_[1][backward.states[j]]};
  const WordId source = forward.states[i];
  const WordId target = backward.states[j];
  const double both_ways =
      double{unigrams_[0][source]} * forward.row(j)[i] * unigrams_[1][target] * backward.row(i)[j];
  return {restaurant, (uint64_t{source} << 32) | target, std::sqrt(both_ways)};
}

std::vector<Itg::Draw> Itg::draws_of(const Derivation& derivation, const Trellises& pair) {
  std::vector<Draw> draws;
  draws.reserve(2 * derivation.size());
  for (const auto [box, symbol, kind] : derivation) {
    draws.push_back(kind_draw(symbol, kind));
    const bool links_markers = kind == kLink && box.source_begin == pair[kForward].states.size();
    if (kind >= kSourceWord && !links_markers)
      draws.push_back(word_draw(kind, box.source_begin, box.target_begin, pair));
  }
  return draws;
}

double Itg::seat(std::span<const Draw> draws, Random& random) {
  bayes::Product probability;
  for (const auto [restaurant, dish, base] : draws) {
    probability *= restaurant->probability(dish, base);
    restaurant->seat(dish, base, random, journal_);
  }
  return probability.log();
}

void Itg::weigh_rules(const Trellises& pair) {
  const auto probability = [](const Draw& draw) {
    return draw.restaurant->probability(draw.dish, draw.base);
  };
  for (uint8_t symbol = 0; symbol < kSymbols; ++symbol) {
    for (uint8_t kind = 0; kind < kKinds; ++kind)
      weights_.kinds[symbol][kind] =
          probability(kind_draw(static_cast<Symbol>(symbol), static_cast<Kind>(kind)));
  }
  const size_t n = pair[kForward].states.size();
  const size_t m = pair[kBackward].states.size();
  weights_.source_words.assign(n + 1, 0);
  weights_.target_words.assign(m + 1, 0);
  weights_.links.assign((n + 1) * (m + 1), 0);
  weights_.links.back() = 1;
  for (size_t j = 0; j < m; ++j) weights_.target_words[j] = probability(word_draw(kTargetWord, 0, j, pair));
  for (size_t i = 0; i < n; ++i) {
    weights_.source_words[i] = probability(word_draw(kSourceWord, i, 0, pair));
    for (size_t j = 0; j < m; ++j)
      weights_.links[i * (m + 1) + j] = probability(word_draw(kLink, i, j, pair));
  }
}

void Itg::add(const Trellises& pair, std::span<const Link> links, Random& random) {
  derivations_.push_back(derive(links, pair[kForward].states.size(), pair[kBackward].states.size()));
  seat(draws_of(derivations_.back(), pair), random);
  journal_.keep();
}

void Itg::resample(size_t number, const Trellises& pair, Random& random) {
  Derivation& derivation = derivations_[number];
  bayes::Product old_probability;
  const std::vector<Draw> old_draws = draws_of(derivation, pair);
  for (const auto [restaurant, dish, base] : std::views::reverse(old_draws)) {
    restaurant->unseat(dish, random, journal_);
    old_probability *= restaurant->probability(dish, base);
  }
  weigh_rules(pair);
  const Derivation proposal = chart_.resample(derivation, weights_, random);
  bayes::Product odds;  // of proposing the old derivation rather than the new
  for (const Node& node : derivation) odds *= weights_.of(node);
  for (const Node& node : proposal) odds *= 1 / weights_.of(node);
  const double new_probability = seat(draws_of(proposal, pair), random);
  if (journal_.settle(new_probability - old_probability.log() + odds.log(), random)) derivation = proposal;
}

void Itg::resample_priors(Random& random) {
  for (size_t i = 0; i < words_.size(); ++i) bayes::resample(word_priors_[i], {&words_[i], 1}, random);
}

void Itg::vote(size_t number, const Trellises& pair, std::span<float> votes) {
  const size_t width = pair[kBackward].states.size();
  for (const auto [box, symbol, kind] : derivations_[number]) {
    if (kind == kLink && box.target_begin < width) ++votes[box.source_begin * width + box.target_begin];
  }
}

}  // namespace termwise::align
