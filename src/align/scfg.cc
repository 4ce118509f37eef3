#include "align/scfg.h"

#include <algorithm>
#include <ranges>

#include "bayes/hyperparameters.h"

namespace termwise::align {
namespace {

using namespace scfg;

// A child with more words than this on a side is neither cut out nor merged, which keeps a step's choices
// few. It can still lose words to children of its own.
constexpr int kMostChildWords = 4;

}  // namespace

Scfg::Scfg(Unigrams unigrams, bayes::PitmanYor prior) : base_(std::move(unigrams)), prior_(prior) {}

Scfg::Draw Scfg::draw_of(const Rule& rule, const Trellises& pair) const {
  return {dish_of(rule, pair), base_.log_probability(rule, pair)};
}

double Scfg::log_probability(const Draw& draw) const {
  const double joining = rules_.joining(draw.dish);
  // The base probability of a long rule is too small for a double.
  return joining == 0 ? std::log(rules_.opening()) + draw.log_base
                      : std::log(joining + rules_.opening() * std::exp(draw.log_base));
}

void Scfg::add(const Trellises& pair, std::span<const Link> links, Random& random) {
  const size_t n = pair[kForward].states.size();
  std::vector<Box>& boxes = derivations_.emplace_back(1, Box::of(0, n, 0, pair[kBackward].states.size()));
  for (const auto [i, j] : n > 1 ? links : std::span<const Link>())
    boxes.push_back(Box::of(i, i + 1, j, j + 1));
  tree_.assign(boxes);
  tree_.each_rule([&](const Rule& rule) {
    const Draw draw = draw_of(rule, pair);
    rules_.seat(draw.dish, std::exp(draw.log_base), random, journal_);
  });
  journal_.keep();
}

// Adds a choice for each run of target items that has the same non-terminals as these source items.
void Scfg::list_cuts(uint8_t begin, uint8_t end) {
  const std::span<const Item> source(whole_.source.data() + begin, whole_.source.data() + end);
  const auto words = std::ranges::count_if(source, &Item::is_word);
  if (words > kMostChildWords) return;
  const auto is_inside = [&](Item item) { return std::ranges::contains(source, item.child, &Item::child); };
  for (size_t first = 0; first < whole_.target.size(); ++first) {
    auto missing = std::ssize(source) - words;
    int target_words = 0;
    for (size_t last = first; last < whole_.target.size(); ++last) {
      const Item item = whole_.target[last];
      if (item.is_word() ? ++target_words > kMostChildWords : !is_inside(item)) break;
      missing -= item.is_word() ? 0 : 1;
      if (missing == 0) choices_.push_back({Cut::of(begin, end, first, last + 1)});
    }
  }
}

// The choices are weighed without the counts of the site's own rules. That a child may find the table which
// its parent has just opened is left to a Metropolis-Hastings test, which nearly always passes.
void Scfg::resample_site(Tree::Site site, size_t begin, size_t end, const Trellises& pair, Random& random) {
  tree_.merged(site, whole_);
  const auto [first, last] = items_of(whole_.source, begin, end);
  choices_.assign(1, {});
  list_cuts(first, last);
  std::optional<Cut> present;
  if (site.child) {
    const Box box = tree_[*site.child].box();
    const auto [k, l] = items_of(whole_.target, box.target_begin, box.target_end);
    present = Cut{first, last, k, l};
  }
  const auto old = std::ranges::find(choices_, present, &Choice::cut);
  if (old == choices_.end() || choices_.size() == 1) return;

  Rule outer;
  Rule inner;
  for (Choice& choice : choices_) {
    if (!choice.cut) {
      choice.draws = {draw_of(whole_, pair)};
      continue;
    }
    split(whole_, *choice.cut, tree_.child_number(site), outer, inner);
    choice.draws = {draw_of(outer, pair), draw_of(inner, pair)};
  }
  double log_ratio = 0;
  for (const Draw& draw : std::views::reverse(old->draws)) {
    rules_.unseat(draw.dish, random, journal_);
    log_ratio -= log_probability(draw);
  }
  for (Choice& choice : choices_) {
    for (const Draw& draw : choice.draws) choice.log_weight += log_probability(draw);
  }
  const double highest = std::ranges::max_element(choices_, {}, &Choice::log_weight)->log_weight;
  weights_.clear();
  for (const Choice& choice : choices_) weights_.push_back(std::exp(choice.log_weight - highest));
  const Choice& chosen = choices_[draw_weighted(random, weights_)];
  for (const Draw& draw : chosen.draws) {
    log_ratio += log_probability(draw);
    rules_.seat(draw.dish, std::exp(draw.log_base), random, journal_);
  }
  if (journal_.settle(log_ratio + old->log_weight - chosen.log_weight, random) && chosen.cut != present)
    tree_.change(site, whole_, chosen.cut);
}

void Scfg::resample(size_t number, const Trellises& pair, Random& random) {
  tree_.assign(derivations_[number]);
  const size_t n = pair[kForward].states.size();
  for (size_t length = n - 1; length > 0; --length) {
    for (size_t begin = 0; begin + length <= n; ++begin) {
      if (const auto site = tree_.site(begin, begin + length))
        resample_site(*site, begin, begin + length, pair, random);
    }
  }
  derivations_[number] = tree_.boxes();
}

void Scfg::resample_priors(Random& random) { bayes::resample(prior_, {&rules_, 1}, random); }

void Scfg::vote(size_t number, const Trellises& pair, std::span<float> votes) {
  tree_.assign(derivations_[number]);
  tree_.each_rule([&](const Rule& rule) { vote_within(rule, pair, votes); });
}

}  // namespace termwise::align
