#include <cmath>
#include <map>
#include <set>

#include "toy_system.h"

namespace termwise::hiero {
namespace {

using Side = std::vector<WordId>;
using Counts = std::map<Side, std::map<Side, int>>;

// Chiang's definition: a phrase pair, less up to two smaller ones. As in Lopez (2008), a non-terminal at the
// edge of the source side is the shortest that fits, so each occurrence of a pattern counts once.
class DirectExtraction {
 public:
  explicit DirectExtraction(const ToySystem& toy) {
    for (size_t s = 0; s < toy.links.size(); ++s) {
      source_ = marked(toy.source.sentences[s]);
      target_ = marked(toy.target.sentences[s]);
      links_ = {{0, 0}, {source_.size() - 1, target_.size() - 1}};
      for (const align::Link link : toy.links[s]) links_.emplace_back(link.source + 1, link.target + 1);
      seen_.clear();
      const std::vector<Phrase> all = phrases();
      for (const Phrase& whole : all) {
        add(whole, {});
        for (const Phrase& first : all) {
          add(whole, {first});
          for (const Phrase& second : all) {
            if (first.end < second.begin) add(whole, {first, second});
          }
        }
      }
    }
  }

  Counts counts;

 private:
  struct Phrase {
    size_t begin, end, target_begin, target_end;
  };

  static Side marked(Words words) {
    Side side{kSentenceBegin};
    side.insert(side.end(), words.begin(), words.end());
    side.push_back(kSentenceEnd);
    return side;
  }
  bool is_linked(size_t i) const {
    return std::ranges::any_of(links_, [&](auto link) { return link.first == i; });
  }

  // Later starts first, then earlier ends.
  std::vector<Phrase> phrases() const {
    std::vector<Phrase> result;
    for (size_t begin = source_.size(); begin-- > 0;) {
      for (size_t end = begin + 1; end <= source_.size(); ++end) {
        Phrase phrase{begin, end, SIZE_MAX, 0};
        for (const auto& [i, j] : links_) {
          if (i >= begin && i < end)
            phrase = {begin, end, std::min(phrase.target_begin, j), std::max(phrase.target_end, j + 1)};
        }
        const auto is_consistent = [&](auto link) {
          return (link.first >= begin && link.first < end) ==
                 (link.second >= phrase.target_begin && link.second < phrase.target_end);
        };
        if (is_linked(begin) && is_linked(end - 1) && std::ranges::all_of(links_, is_consistent))
          result.push_back(phrase);
      }
    }
    return result;
  }

  void add(const Phrase& whole, const std::vector<Phrase>& gaps) {
    for (const Phrase& gap : gaps) {
      if (gap.begin < std::max<size_t>(whole.begin, 1) || gap.end > std::min(whole.end, source_.size() - 1))
        return;
    }
    std::vector<size_t> positions;
    const auto side = [&](const Side& words, size_t Phrase::* begin, size_t Phrase::* end) {
      Side result;
      for (size_t i = whole.*begin; i < whole.*end;) {
        const auto gap = std::ranges::find(gaps, i, begin);
        result.push_back(gap == gaps.end() ? words[i] : Symbol::gap(gap - gaps.begin()).word);
        if (gap == gaps.end() && begin == &Phrase::begin) positions.push_back(i);
        i = gap == gaps.end() ? i + 1 : (*gap).*end;
      }
      return result;
    };
    const Side from = side(source_, &Phrase::begin, &Phrase::end);
    if (from.size() > GrammarShape().symbols ||
        std::ranges::none_of(positions, [&](size_t i) { return is_linked(i); }))
      return;
    if (seen_.emplace(from, positions).second)
      ++counts[from][side(target_, &Phrase::target_begin, &Phrase::target_end)];
  }

  Side source_;
  Side target_;
  std::vector<std::pair<size_t, size_t>> links_;
  std::set<std::pair<Side, std::vector<size_t>>> seen_;
};

void collect(RuleCache& cache, const PatternRules& rules, WordId words, Counts& counts) {
  for (const Edges edges : {kNoEdgeGap, kLeftGap, kRightGap, kBothGaps}) {
    Side from;
    size_t gaps = 0;
    for (size_t i = 0; i < rules.pattern.size; ++i) {
      if (i == 0 ? (edges & kLeftGap) != 0 : rules.pattern.gap_before(i))
        from.push_back(Symbol::gap(gaps++).word);
      from.push_back(rules.pattern.words[i]);
    }
    if ((edges & kRightGap) != 0) from.push_back(Symbol::gap(gaps).word);
    for (const Option& option : rules.options[edges]) {
      Side to;
      for (const Symbol symbol : option.target()) to.push_back(symbol.word);
      counts[from][to] = option.rule->count;
    }
  }
  for (const bool gap : {false, true}) {
    for (WordId word = 0; word < words && rules.pattern.can_extend(gap); ++word) {
      if (const PatternRules* longer = cache.extend(rules, word, gap)) collect(cache, *longer, words, counts);
    }
  }
}

TEST(Grammar, HoldsChiangsRulesWhetherStoredOrNot) {
  const ToySystem toy;
  const Counts expected = DirectExtraction(toy).counts;
  ASSERT_GT(expected.size(), 1000);
  for (const uint32_t frequent : {1, 4, 100000}) {
    const Models models = toy.models({frequent, 100000});
    RuleCache cache(models, untuned_weights(1));
    Counts found;
    collect(cache, cache.root(), toy.source.vocabulary.size(), found);
    ASSERT_EQ(found.size(), expected.size()) << frequent;
    for (const auto& [from, targets] : expected) {
      ASSERT_EQ(found[from].size(), std::min(targets.size(), Extractor::kMostTargets));
      for (const auto& [to, count] : found[from]) ASSERT_EQ(count, targets.at(to));
    }
  }
}

TEST(Grammar, FeaturesAreThePapers) {
  ToySystem toy;
  toy.source = text_of({"a", "a", "a", "b"});
  toy.target = text_of({"x", "x", "y", "x"});
  toy.links = {};
  for (int s = 0; s < 4; ++s) toy.links.add(align::Links{{0, 0}});
  const Models models = toy.models({2, 100});
  RuleCache cache(models, untuned_weights(1));
  const Options options =
      cache.extend(cache.root(), toy.source.vocabulary.find("a"), false)->options[kNoEdgeGap];
  ASSERT_EQ(options.size(), 2);
  const auto log = [](double x) { return testing::FloatNear(static_cast<float>(std::log10(x)), 1e-6F); };
  const Features x = options[0].features();
  const Features y = options[1].features();
  EXPECT_THAT(std::span(x).first(kGlue),
              testing::ElementsAre(log(2. / 3), log(4), log(3), log(2. / 3), log(2. / 3), 0, 0, 1));
  EXPECT_THAT(std::span(y).first(kGlue),
              testing::ElementsAre(log(1. / 3), log(4), log(2), log(1. / 3), log(1), 0, 1, 1));
}

}  // namespace
}  // namespace termwise::hiero
