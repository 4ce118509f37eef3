#include <cmath>
#include <numeric>

#include "align/aligner.h"
#include "align/diagonal.h"
#include "align/hmm.h"
#include "support.h"

namespace termwise::align {
namespace {

constexpr float kUnlinked = 0.2F;

Trellis random_trellis(Words states, size_t outputs, Random& random) {
  Trellis trellis;
  trellis.reset(states, outputs);
  const auto draw = [&] { return static_cast<float>(1 + draw_below(random, 100)) / 100; };
  for (size_t j = 0; j < outputs; ++j) {
    std::generate_n(trellis.row(j), states.size(), draw);
    trellis.unlinked[j] = draw();
  }
  return trellis;
}

// Compares a model's posteriors with a sum over every alignment. prior(links) has -1 for an unlinked output.
template <class Prior>
void expect_exact(const Distortion& model, const Trellis& given, const Prior& prior) {
  const int n = static_cast<int>(given.states.size());
  std::vector<std::vector<double>> sums(given.outputs, std::vector<double>(n + 1));
  double total = 0;
  for (int code = 0; code < std::pow(n + 1, given.outputs); ++code) {
    std::vector<int> links;
    double probability = 1;
    for (int rest = code; links.size() < given.outputs; rest /= n + 1) {
      const int state = rest % (n + 1) - 1;
      probability *= state < 0 ? kUnlinked * given.unlinked[links.size()]
                               : (1 - kUnlinked) * given.row(links.size())[state];
      links.push_back(state);
    }
    probability *= prior(links);
    total += probability;
    for (size_t j = 0; j < links.size(); ++j) sums[j][links[j] + 1] += probability;
  }
  Trellis inferred = given;
  model.infer(inferred, {});
  for (size_t j = 0; j < given.outputs; ++j) {
    EXPECT_NEAR(inferred.unlinked[j], sums[j][0] / total, 1e-5);
    for (int i = 0; i < n; ++i) EXPECT_NEAR(inferred.row(j)[i], sums[j][i + 1] / total, 1e-5);
  }
}

TEST(Hmm, PosteriorsEqualEnumeration) {
  Random random(1);
  Text text = text_of({"a b c", "a b c d e f g h", "a b c d e f g h i j k l m"});
  // Their far jumps are summed in one go.
  for (const size_t length : {65, 96, 123}) {
    std::vector<std::string> words;
    while (words.size() < length) words.emplace_back(1, 'a' + draw_below(random, 13));
    text.add(words);
  }
  Hmm hmm(text, kUnlinked);
  for (size_t s = 0; s < text.sentences.size(); ++s) {
    const Words states = text.sentences[s];
    const int n = static_cast<int>(states.size());
    const auto sum_from = [&](int from, int end) {
      double sum = 0;
      for (int to = 0; to < end; ++to) sum += hmm.weight(states, from, to);
      return sum;
    };
    Trellis trellis = random_trellis(states, n < 20 ? 4 : 2, random);
    expect_exact(hmm, trellis, [&](const std::vector<int>& links) {
      double prior = 1;
      int at = -1;
      for (const int link : links) {
        if (link < 0) continue;
        prior *= hmm.weight(states, at, link) / sum_from(at, n);
        at = link;
      }
      return prior * hmm.weight(states, at, n) / sum_from(at, n + 1);
    });
    std::vector<double> statistics(hmm.statistics_size());
    hmm.infer(trellis, statistics);
    hmm.update(statistics);
  }
}

TEST(Diagonal, PosteriorsEqualEnumeration) {
  Random random(2);
  const Text text = text_of({"a b c d e"});
  const auto closeness = [](int i, size_t j) {
    return std::exp(-4 * std::abs((i + 0.5) / 5 - (static_cast<double>(j) + 0.5) / 3));
  };
  expect_exact(Diagonal(4, kUnlinked), random_trellis(text.sentences[0], 3, random),
               [&](const std::vector<int>& links) {
                 double prior = 1;
                 for (size_t j = 0; j < links.size(); ++j) {
                   double sum = 0;
                   for (int i = 0; i < 5; ++i) sum += closeness(i, j);
                   if (links[j] >= 0) prior *= closeness(links[j], j) / sum;
                 }
                 return prior;
               });
}

TEST(Symmetrize, GrowsFromTheIntersection) {
  const Links forward = {{0, 0}, {1, 1}, {1, 2}, {4, 5}, {6, 0}};
  const Links backward = {{0, 0}, {1, 1}, {2, 3}};
  EXPECT_EQ(format_links(symmetrize(forward, backward, Symmetrization::kIntersection)), "0-0 1-1");
  EXPECT_EQ(format_links(symmetrize(forward, backward, Symmetrization::kUnion)), "0-0 1-1 1-2 2-3 4-5 6-0");
  // 1-2 and then 2-3 adjoin a link, and 4-5 joins two free words. 6-0 does neither.
  EXPECT_EQ(format_links(symmetrize(forward, backward, Symmetrization::kGrowDiagFinalAnd)),
            "0-0 1-1 1-2 2-3 4-5");
}

TEST(Align, RecoversACipherWithSwappedWords) {
  Random random(3);
  Text source;
  Text target;
  std::vector<int> words(40);
  std::iota(words.begin(), words.end(), 0);
  for (int s = 0; s < 1000; ++s) {
    shuffle(words, random);
    Strings from;
    Strings to;
    for (size_t i = 0; i < 8; ++i) from.push_back("s" + std::to_string(words[i]));
    for (const size_t i : {0, 2, 1, 3, 4, 5, 7, 6}) to.push_back("t" + std::to_string(words[i]));
    source.add(from);
    target.add(s == 5 ? Strings() : to);
  }
  for (const Aligner method :
       {Aligner::kDiagonal, Aligner::kHmm, Aligner::kIbm4, Aligner::kItg, Aligner::kScfg}) {
    // Whole, and in three parts.
    for (const size_t most_cells : {100000, 30000}) {
      const Rows<Link> links = align(source, target, {.method = method, .most_cells = most_cells});
      ASSERT_EQ(links.size(), 1000);
      for (size_t s = 0; s < links.size(); ++s)
        ASSERT_EQ(format_links(links[s]), s == 5 ? "" : "0-0 1-2 2-1 3-3 4-4 5-5 6-7 7-6");
    }
  }
}

}  // namespace
}  // namespace termwise::align
