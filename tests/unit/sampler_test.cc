// The two Bayesian aligners, against the enumeration of every derivation of a tiny corpus.
#include <cmath>
#include <numeric>
#include <set>

#include "align/itg.h"
#include "align/scfg.h"
#include "exact_seating.h"

namespace termwise::align {
namespace {

constexpr bayes::PitmanYor kPrior{0.4, 1.5};
constexpr int kSweeps = 100000;

// Word 0 is the empty word.
float translation(WordId output, WordId state, Direction direction) {
  return static_cast<float>(1 + (output * 3 + state * 5 + direction) % 7) / 10;
}

struct TinyCorpus {
  std::array<std::vector<WordId>, 2> source{{{3, 4, 3}, {3, 4}}};
  std::array<std::vector<WordId>, 2> target{{{3, 4}, {4, 3}}};
  Unigrams unigrams{{{0, 0, 0, 0.6F, 0.4F}, {0, 0, 0, 0.3F, 0.7F}}};
  std::array<Trellises, 2> pairs;

  TinyCorpus() {
    for (size_t s = 0; s < 2; ++s) {
      for (const Direction d : {kForward, kBackward}) {
        const Words outputs = d == kForward ? target[s] : source[s];
        Trellis& trellis = pairs[s][d];
        trellis.reset(d == kForward ? source[s] : target[s], outputs.size());
        for (size_t j = 0; j < outputs.size(); ++j) {
          trellis.unlinked[j] = translation(outputs[j], 0, d);
          for (size_t i = 0; i < trellis.states.size(); ++i)
            trellis.row(j)[i] = translation(outputs[j], trellis.states[i], d);
        }
      }
    }
  }
};

// A derivation: its draws, and the boxes that tell it from others.
struct Exact {
  std::vector<ExactDraw> draws;
  std::set<Box> boxes;
};
using Exacts = std::vector<Exact>;

Exacts product(const Exacts& first, const Exacts& second) {
  Exacts result;
  for (const Exact& a : first) {
    for (const Exact& b : second) {
      Exact& both = result.emplace_back(a);
      both.draws.insert(both.draws.end(), b.draws.begin(), b.draws.end());
      both.boxes.insert(b.boxes.begin(), b.boxes.end());
    }
  }
  return result;
}

template <class BoxesOf>
double distance_from_exact(Sampler& sampler, const TinyCorpus& corpus,
                           const std::array<Exacts, 2>& derivations, const BoxesOf& boxes_of) {
  std::map<std::array<std::set<Box>, 2>, double> exact;
  for (const Exact& first : derivations[0]) {
    for (const Exact& second : derivations[1])
      exact[{first.boxes, second.boxes}] += ExactSeating::probability(product({first}, {second})[0].draws);
  }
  Random random(3);
  for (const Trellises& pair : corpus.pairs) sampler.add(pair, Links{{0, 0}}, random);
  decltype(exact) sampled;
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (size_t s = 0; s < 2; ++s) sampler.resample(s, corpus.pairs[s], random);
    ++sampled[{boxes_of(0), boxes_of(1)}];
  }
  return total_variation(exact, sampled);
}

// Expands the grammar top-down. The last position of each side is its marker.
struct ItgEnumeration {
  Words source;
  Words target;
  const Unigrams& unigrams;

  Exacts expand(itg::Symbol symbol, Box box) const {
    using namespace itg;
    const auto [i, j, k, l] = box;
    Exacts all;
    if (i == j || k == l) return all;
    const auto add = [&](Kind kind, const Exacts& below) {
      const double choices = std::array{5, 4, 5, 4, 3, 2}[symbol];
      const ExactDraw draw{
          {{"kinds" + std::to_string(symbol), Itg::kKindPrior}}, std::to_string(kind), 1 / choices};
      if (may_rewrite(symbol, kind)) std::ranges::move(product({{{draw}}}, below), std::back_inserter(all));
    };
    const auto word = [](const char* restaurant, WordId dish, double base) {
      return Exacts{{{{{{restaurant, kPrior}}, std::to_string(dish), base}}}};
    };
    if (i == source.size() && k == target.size()) add(kLink, {{}});
    if (i < source.size() && k < target.size() && j == i + 1 && l == k + 1) {
      const double base = std::sqrt(unigrams[0][source[i]] * translation(target[k], source[i], kForward) *
                                    unigrams[1][target[k]] * translation(source[i], target[k], kBackward));
      add(kLink, product(word("links", source[i] * 10 + target[k], base), {{{}, {box}}}));
    }
    if (j > i + 1)
      add(kSourceWord, product(word("source", source[i], unigrams[0][source[i]]),
                               expand(kAfterSourceWord, Box::of(i + 1, j, k, l))));
    if (l > k + 1)
      add(kTargetWord, product(word("target", target[k], unigrams[1][target[k]]),
                               expand(kAfterTargetWord, Box::of(i, j, k + 1, l))));
    for (uint8_t s = i + 1; s < j && symbol < kAfterSourceWord; ++s) {
      for (uint8_t t = k + 1; t < l; ++t) {
        add(kStraight,
            product(expand(kLeftOfStraight, {i, s, k, t}), expand(kRightOfStraight, {s, j, t, l})));
        add(kInverted,
            product(expand(kLeftOfInverted, {i, s, t, l}), expand(kRightOfInverted, {s, j, k, t})));
      }
    }
    return all;
  }

  Exacts all() const {
    return expand(itg::kLeftOfStraight, Box::of(0, source.size() + 1, 0, target.size() + 1));
  }
};

TEST(Itg, DerivesEachAlignmentOnce) {
  const TinyCorpus corpus;
  const std::vector<WordId> words{3, 3, 4, 4};
  std::set<std::set<Box>> alignments;
  for (const Exact& derivation : ItgEnumeration{words, words, corpus.unigrams}.all())
    EXPECT_TRUE(alignments.insert(derivation.boxes).second);
  // Of the 209 matchings of four words with four, only the two inside-out ones have no derivation.
  EXPECT_EQ(alignments.size(), 207);
  const itg::Derivation repaired = itg::derive(Links{{0, 1}, {1, 3}, {2, 0}, {3, 2}}, 4, 4);
  EXPECT_EQ(std::ranges::count(repaired, itg::kLink, &itg::Node::kind), 3 + 1);
}

TEST(Itg, SamplesTheExactPosterior) {
  const TinyCorpus corpus;
  Itg sampler(corpus.unigrams, kPrior);
  const auto derivations = [&](size_t s) {
    return ItgEnumeration{corpus.source[s], corpus.target[s], corpus.unigrams}.all();
  };
  const auto links = [&](size_t s) {
    std::vector<float> votes(corpus.source[s].size() * 2);
    sampler.vote(s, corpus.pairs[s], votes);
    std::set<Box> boxes;
    for (size_t i = 0; i < votes.size(); ++i) {
      if (votes[i] > 0) boxes.insert(Box::of(i / 2, i / 2 + 1, i % 2, i % 2 + 1));
    }
    return boxes;
  };
  EXPECT_LT(distance_from_exact(sampler, corpus, {derivations(0), derivations(1)}, links), 0.025);
}

// Chooses each rule's children from left to right.
struct ScfgEnumeration {
  Words source;
  Words target;
  const Unigrams& unigrams;

  static double poisson(size_t n, double mean) { return std::pow(mean, n) * std::exp(-mean) / factorial(n); }
  static double factorial(size_t n) { return n < 2 ? 1 : static_cast<double>(n) * factorial(n - 1); }

  double model1(Words states, Words outputs, Direction d) const {
    double probability = 1;
    for (const WordId state : states) probability *= unigrams[d][state];
    for (const WordId output : outputs) {
      double sum = translation(output, 0, d);
      for (const WordId state : states) sum += translation(output, state, d);
      probability *= sum / static_cast<double>(states.size() + 1);
    }
    return probability;
  }

  ExactDraw rule(Box box, const std::vector<Box>& children) const {
    std::string name;
    const auto words = [&](Words all, uint8_t Box::* begin, uint8_t Box::* end) {
      std::vector<WordId> own;
      for (size_t at = box.*begin; at < box.*end;) {
        const auto child = std::ranges::find(children, at, begin);
        name += child == children.end() ? std::to_string(own.emplace_back(all[at]))
                                        : "X" + std::to_string(child - children.begin());
        at = child == children.end() ? at + 1 : (*child).*end;
      }
      name += '|';
      return own;
    };
    const std::vector<WordId> from = words(source, &Box::source_begin, &Box::source_end);
    const std::vector<WordId> to = words(target, &Box::target_begin, &Box::target_end);
    const size_t length = from.size() + children.size();
    const double chance = std::pow(scfg::Base::kWordChance, length);
    const double base = poisson(length, scfg::Base::kMeanLength) * std::pow(chance, from.size()) *
                        std::pow(1 - chance, children.size()) *
                        poisson(to.size(), static_cast<double>(from.size()) + scfg::Base::kExtraWords) *
                        factorial(to.size()) / factorial(to.size() + children.size()) *
                        (model1(from, to, kForward) + model1(to, from, kBackward)) / 2;
    return {{{"rules", kPrior}}, name, base};
  }

  Exacts expand(Box box, const std::vector<Box>& children = {}) const {
    Exacts all{{{rule(box, children)}, {box}}};
    for (const Box child : children) all = product(all, expand(child));
    for (uint8_t i = children.empty() ? box.source_begin : children.back().source_end; i < box.source_end;
         ++i) {
      for (uint8_t j = i + 1; j <= box.source_end && j - i < box.source_end - box.source_begin; ++j) {
        for (uint8_t k = box.target_begin; k < box.target_end; ++k) {
          for (uint8_t l = k + 1; l <= box.target_end; ++l) {
            if (std::ranges::any_of(
                    children, [&](Box other) { return other.target_begin < l && k < other.target_end; }))
              continue;
            std::vector<Box> more = children;
            more.push_back({i, j, k, l});
            std::ranges::move(expand(box, more), std::back_inserter(all));
          }
        }
      }
    }
    return all;
  }
};

TEST(Scfg, SamplesTheExactPosterior) {
  const TinyCorpus corpus;
  Scfg sampler(corpus.unigrams, kPrior);
  const auto derivations = [&](size_t s) {
    return ScfgEnumeration{corpus.source[s], corpus.target[s], corpus.unigrams}.expand(
        Box::of(0, corpus.source[s].size(), 0, 2));
  };
  const auto boxes = [&](size_t s) {
    return std::set(sampler.derivation(s).begin(), sampler.derivation(s).end());
  };
  EXPECT_LT(distance_from_exact(sampler, corpus, {derivations(0), derivations(1)}, boxes), 0.025);
}

}  // namespace
}  // namespace termwise::align
