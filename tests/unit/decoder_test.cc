#include <map>

#include "hiero/mert.h"
#include "toy_system.h"

namespace termwise::hiero {
namespace {

using Yield = std::vector<WordId>;
using Best = std::map<Yield, float>;

// The best score of every translation of a sentence, by trying each rule at each span.
class Enumeration {
 public:
  Enumeration(const Models& models, const Features& weights, const Input& input)
      : weights_(weights), cache_(models, weights), input_(input) {
    const uint32_t end = input.lattice.nodes() - 1;
    std::vector<Best> prefixes(end + 1);
    for (uint32_t j = 1; j <= end; ++j) {
      prefixes[j] = span(0, j);
      for (uint32_t i = 1; i < j; ++i) {
        const std::array glue = {Symbol::gap(0), Symbol::gap(1)};
        combine(glue, weights[kGlue], {prefixes[i], span(i, j)}, prefixes[j]);
      }
    }
    for (auto [words, score] : prefixes[end]) {
      for (size_t m = 0; m < models.language_models().size(); ++m) {
        const lm::Model& model = models.language_models()[m];
        lm::State state = model.sentence_begin();
        for (size_t i = 1; i < words.size(); ++i)
          score += weights[kLanguageModel + m] * model.score(state, words[i]).log_probability;
      }
      ranked.emplace_back(score, words);
    }
    std::ranges::sort(ranked, std::greater());
  }

  std::vector<std::pair<float, Yield>> ranked;

 private:
  static void combine(std::span<const Symbol> target, float score, const std::vector<Best>& gaps,
                      Best& result, const Yield& done = {}) {
    if (target.empty()) {
      float& best = result.try_emplace(done, score).first->second;
      best = std::max(best, score);
      return;
    }
    const Best word{{{target[0].word}, 0}};
    for (const auto& [words, more] : target[0].is_gap() ? gaps[target[0].gap_index()] : word) {
      Yield longer = done;
      longer.insert(longer.end(), words.begin(), words.end());
      combine(target.subspan(1), score + more, gaps, result, longer);
    }
  }

  // Each set bit of `mask` is a word of the rule, and each run of clear bits a gap.
  Best span(uint32_t begin, uint32_t end) {
    Best result;
    if (end == begin + 1)
      combine(input_.offers[begin].target, dot(weights_, input_.offers[begin].features), {}, result);
    for (uint32_t mask = 1; mask < 1U << (end - begin); ++mask) {
      const auto is_word = [&](uint32_t i) { return (mask >> (i - begin) & 1) != 0; };
      if ((begin == 0 && !is_word(0)) || (end == input_.lattice.nodes() - 1 && !is_word(end - 1))) continue;
      const PatternRules* rules = &cache_.root();
      std::vector<Best> gaps;
      for (uint32_t i = begin, gap_begin = begin; rules != nullptr && i <= end; ++i) {
        if (i < end && !is_word(i)) continue;
        if (i > gap_begin) gaps.push_back(span(gap_begin, i));
        const bool gap = i > gap_begin && gap_begin > begin;
        if (i < end)
          rules = rules->pattern.can_extend(gap) ? cache_.extend(*rules, input_.lattice.arcs[i].word, gap)
                                                 : nullptr;
        gap_begin = i + 1;
      }
      if (rules == nullptr) continue;
      for (const Option& option :
           rules->options[(is_word(begin) ? 0 : kLeftGap) | (is_word(end - 1) ? 0 : kRightGap)]) {
        combine(option.target(), option.score, gaps, result);
      }
    }
    return result;
  }

  Features weights_;
  RuleCache cache_;
  const Input& input_;
};

class Decoding : public testing::Test {
 protected:
  Yield random_words(size_t count) {
    Yield words(count);
    for (WordId& word : words)
      word = static_cast<WordId>(kFirstWord +
                                 draw_below(toy_.random, toy_.source.vocabulary.size() - kFirstWord));
    return words;
  }
  Hypergraph decode(Input input, size_t edges, Beam beam = kNoPruning) {
    return decoder_.decode(input, beam, edges);
  }
  static Derivation best(const Hypergraph& graph, const Features& weights) {
    return KBest(graph, weights).get(0).value_or(Derivation());
  }

  ToySystem toy_;
  Models models_ = toy_.models({5, 1000}, {3, 2});
  Features weights_ = untuned_weights(2);
  Decoder decoder_{models_, weights_};
};

TEST_F(Decoding, KBestEqualsEnumeration) {
  for (int trial = 0; trial < 6; ++trial) {
    const Input input = ToySystem::input_of(random_words(3));
    const Enumeration all(models_, weights_, input);
    const Hypergraph graph = decode(input, SIZE_MAX);
    KBest k_best(graph, weights_);
    for (size_t rank = 0; rank < all.ranked.size(); ++rank) {
      const Derivation derivation = k_best.get(rank).value_or(Derivation());
      ASSERT_NEAR(derivation.score, all.ranked[rank].first, 1e-3);
      ASSERT_NEAR(dot(weights_, derivation.features), derivation.score, 1e-3);
    }
    EXPECT_FALSE(k_best.get(all.ranked.size()));
    EXPECT_NEAR(best(decode(input, 0), weights_).score, all.ranked[0].first, 1e-3);
    EXPECT_NEAR(best(decode(input, 10), weights_).score, all.ranked[0].first, 1e-3);
  }
}

TEST_F(Decoding, ALatticeScoresAsItsBestPath) {
  for (int trial = 0; trial < 10; ++trial) {
    const Yield words = random_words(4);
    Input lattice = ToySystem::input_of(Words(words).first(3));
    // The fourth word stands for the first two, at a cost.
    lattice.lattice.arcs.insert(lattice.lattice.arcs.begin() + 1, {1, 3, words[3], -0.5F});
    Input shorter = ToySystem::input_of(Yield{words[3], words[2]});
    shorter.offers.erase(shorter.offers.begin() + 1);
    const float expected =
        std::max(Enumeration(models_, weights_, ToySystem::input_of(Words(words).first(3))).ranked[0].first,
                 best(decode(shorter, 0), weights_).score - 0.5F * weights_[kLattice]);
    EXPECT_NEAR(best(decode(lattice, 0), weights_).score, expected, 1e-3);
  }
}

TEST_F(Decoding, TheEnvelopeIsViterbiAtEveryPoint) {
  const Input input = ToySystem::input_of(random_words(6));
  const std::vector<Hypergraph> graphs = {decode(input, 40, Beam::of(3)), decode(input, 200, Beam::of(30))};
  for (int trial = 0; trial < 10; ++trial) {
    Features direction{};
    for (float& value : direction) value = static_cast<float>(draw_normal(toy_.random));
    Envelope envelope;
    const std::span<const Envelope::Segment> segments = envelope.compute(graphs, weights_, direction);
    for (int step = -10; step <= 10; ++step) {
      const double x = step / 10.0;
      Features point = weights_;
      for (size_t f = 0; f < kFeatureCount; ++f) point[f] += static_cast<float>(x) * direction[f];
      const Envelope::Segment& top = std::ranges::upper_bound(segments, x, {}, &Envelope::Segment::begin)[-1];
      ASSERT_NEAR(top.intercept + x * top.slope,
                  std::max(best(graphs[0], point).score, best(graphs[1], point).score), 1e-3);
    }
  }
}

TEST_F(Decoding, MertMovesTowardsTheWeightsThatMadeTheReferences) {
  Features hidden = weights_;
  hidden[kWords] += 0.7F;
  hidden[kRelativeFrequency] -= 0.5F;
  const auto unmarked = [](Yield words) { return Yield(words.begin() + 1, words.end() - 1); };
  Objective objective{.prior = weights_};
  std::vector<TuningSentence>& sentences = objective.sentences;
  for (int s = 0; s < 200; ++s) {
    const Hypergraph graph = decode(ToySystem::input_of(random_words(7)), 300, Beam::of(30));
    sentences.push_back({BleuReferences({unmarked(best(graph, hidden).words)}), {graph}});
  }
  const auto bleu = [&](const Features& weights) {
    BleuCounts counts;
    for (const TuningSentence& sentence : sentences)
      counts += sentence.references.compare(unmarked(best(sentence.graphs[0], weights).words));
    return counts.score();
  };
  const Features tuned = optimize(objective, weights_, toy_.random);
  EXPECT_LT(100 - bleu(tuned), (100 - bleu(weights_)) / 2);
  EXPECT_EQ(tuned[kLanguageModel], weights_[kLanguageModel]);
  EXPECT_EQ(tuned[kUnknown], weights_[kUnknown]) << "a feature that never fires has nothing to learn from";
}

}  // namespace
}  // namespace termwise::hiero
