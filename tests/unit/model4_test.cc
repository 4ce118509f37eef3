#include <cmath>
#include <map>
#include <numeric>

#include "align/hill_climber.h"
#include "align/word_classes.h"
#include "support.h"

namespace termwise::align {
namespace {

using Alignment = std::vector<uint16_t>;

class Model4Test : public testing::Test {
 protected:
  Model4Test() {
    std::vector<Model4::Count> counts;
    for (uint32_t parameter = 0; parameter < Model4::fertility(7, 0); ++parameter)
      counts.push_back({parameter, draw()});
    model_.add(counts);
    model_.update();
  }

  float draw() { return static_cast<float>(30 + draw_below(random_, 70)); }

  Trellis random_trellis() {
    Trellis trellis;
    trellis.reset(states_, outputs_.size());
    for (size_t j = 0; j < outputs_.size(); ++j) {
      std::generate_n(trellis.row(j), states_.size(), [&] { return draw() / 100; });
      trellis.unlinked[j] = draw() / 100;
    }
    return trellis;
  }

  // As Brown et al. (1993) define them.
  std::vector<uint32_t> parameters(const Alignment& alignment) const {
    std::vector<uint32_t> used;
    WordId previous = kSentenceBegin;
    int centre = -1;
    for (size_t i = 0; i < states_.size(); ++i) {
      std::vector<int> cept;
      for (int j = 0; j < std::ssize(alignment); ++j) {
        if (alignment[j] == i + 1) cept.push_back(j);
      }
      used.push_back(Model4::fertility(states_[i], cept.size()));
      if (cept.empty()) continue;
      used.push_back(model_.head(previous, outputs_[cept[0]], cept[0] - centre));
      for (size_t k = 1; k < cept.size(); ++k)
        used.push_back(model_.follower(outputs_[cept[k]], cept[k] - cept[k - 1]));
      previous = states_[i];
      centre = static_cast<int>(
          std::ceil(std::accumulate(cept.begin(), cept.end(), 0.0) / static_cast<double>(cept.size())));
    }
    return used;
  }

  double probability(const Trellis& trellis, const Alignment& alignment) const {
    const auto m = static_cast<int>(alignment.size());
    const auto unlinked = static_cast<int>(std::ranges::count(alignment, 0));
    double result = std::pow(Model4::kSpurious, unlinked) * std::pow(1 - Model4::kSpurious, m - 2 * unlinked);
    for (int k = 0; k < unlinked; ++k) result *= std::max(m - unlinked - k, 0) / (k + 1.0);
    for (int j = 0; j < m; ++j)
      result *= alignment[j] == 0 ? trellis.unlinked[j] : trellis.row(j)[alignment[j] - 1];
    for (const uint32_t parameter : parameters(alignment)) result *= model_[parameter];
    return result;
  }

  std::map<Alignment, double> neighbourhood(const Trellis& trellis, const Alignment& centre) const {
    std::map<Alignment, double> all;
    for (size_t j = 0; j < centre.size(); ++j) {
      for (size_t k = 0; k <= std::max(states_.size(), centre.size()); ++k) {
        Alignment moved = centre;
        Alignment swapped = centre;
        moved[j] = static_cast<uint16_t>(std::min(k, states_.size()));
        std::swap(swapped[j], swapped[std::min(k, centre.size() - 1)]);
        for (const Alignment& near : {moved, swapped}) all[near] = probability(trellis, near);
      }
    }
    return all;
  }

  Random random_{11};
  std::vector<uint8_t> classes_{0, 0, 0, 1, 2, 1, 3};
  std::vector<WordId> states_{3, 4, 5, 6, 4};
  std::vector<WordId> outputs_{6, 3, 3, 5, 4, 6};
  Model4 model_{classes_, classes_};
};

TEST_F(Model4Test, ClimbsToALocalMaximumAndCountsItsNeighbours) {
  for (int trial = 0; trial < 30; ++trial) {
    const Trellis given = random_trellis();
    Trellis trellis = given;
    Alignment alignment(outputs_.size());
    for (uint16_t& state : alignment) state = static_cast<uint16_t>(1 + draw_below(random_, states_.size()));
    std::vector<Model4::Count> counts;
    HillClimber climber(model_, trellis, outputs_, alignment);
    climber.climb();
    climber.count(counts);

    const std::map<Alignment, double> near = neighbourhood(given, alignment);
    double total = 0;
    for (const auto& [other, weight] : near) {
      EXPECT_LE(weight, near.at(alignment) * 1.001);
      total += weight;
    }
    std::map<uint32_t, double> missing;
    for (const auto& [other, weight] : near) {
      for (const uint32_t parameter : parameters(other)) missing[parameter] += weight / total;
      for (size_t j = 0; j < other.size(); ++j)
        (other[j] == 0 ? trellis.unlinked[j] : trellis.row(j)[other[j] - 1]) -=
            static_cast<float>(weight / total);
    }
    for (const auto [parameter, weight] : counts) missing[parameter] -= weight;
    for (const auto& [parameter, weight] : missing) EXPECT_NEAR(weight, 0, 0.003);
    for (const float rest : trellis.links) EXPECT_NEAR(rest, 0, 0.003);
  }
}

TEST(WordClasses, GroupWordsThatStandInTheSamePlaces) {
  const std::array<Strings, 3> groups{
      {{"the", "a"}, {"cat", "dog", "owl", "eel"}, {"sleeps", "eats", "sings"}}};
  Random random(4);
  Text text;
  for (int s = 0; s < 300; ++s) {
    Strings sentence;
    for (const Strings& group : groups) sentence.push_back(group[draw_below(random, group.size())]);
    text.add(sentence);
  }
  const std::vector<uint8_t> classes = word_classes(text, 4);
  for (const Strings& one : groups) {
    for (const Strings& other : groups) {
      for (const std::string& word : other)
        EXPECT_EQ(classes[text.vocabulary.find(one[0])] == classes[text.vocabulary.find(word)],
                  &one == &other);
    }
  }
}

}  // namespace
}  // namespace termwise::align
