#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "lm/arpa.h"
#include "lm/estimator.h"
#include "lm/fragment.h"
#include "lm/mixture.h"
#include "lm/model_writer.h"
#include "support.h"

namespace termwise::lm {
namespace {

using Gram = std::vector<WordId>;

// Chen and Goodman's formulas, applied directly.
class DirectKneserNey {
 public:
  DirectKneserNey(const Text& text, size_t order) : words_(text.vocabulary.size()), counts_(order + 1) {
    std::map<Gram, std::set<WordId>> before;
    for (size_t s = 0; s < text.sentences.size(); ++s) {
      Gram line{kSentenceBegin};
      line.insert(line.end(), text.sentences[s].begin(), text.sentences[s].end());
      line.push_back(kSentenceEnd);
      for (auto end = line.begin() + 2; end <= line.end(); ++end) {
        for (auto begin = end - 1; std::cmp_less_equal(end - begin, order); --begin) {
          const Gram gram(begin, end);
          const bool raw = gram.size() == order || begin == line.begin();
          if (raw || before[gram].insert(begin[-1]).second) ++counts_[gram.size()][gram];
          if (raw) break;
        }
      }
    }
  }

  double probability(const Gram& context, WordId word) const {
    const double lower =
        context.empty() ? 1.0 / (words_ - 1) : probability({context.begin() + 1, context.end()}, word);
    std::array<double, 5> n{};
    for (const auto& [gram, count] : counts_[context.size() + 1]) n[count <= 4 ? count : 0] += 1;
    const double y = n[1] / (n[1] + 2 * n[2]);
    std::array<double, 3> d = {1 - 2 * y * n[2] / n[1], 2 - 3 * y * n[3] / n[2], 3 - 4 * y * n[4] / n[3]};
    if (!std::ranges::all_of(d, [](double value) { return value > 0; })) d = {0.5, 1, 1.5};
    double total = 0;
    double mass = 0;
    for (const auto& [gram, count] : counts_[context.size() + 1]) {
      if (!std::equal(context.begin(), context.end(), gram.begin())) continue;
      total += count;
      mass +=
          d[std::min(count, 3) - 1] * lower + (gram.back() == word ? count - d[std::min(count, 3) - 1] : 0);
    }
    return total == 0 ? lower : mass / total;
  }

 private:
  WordId words_;
  std::vector<std::map<Gram, int>> counts_;
};

class LanguageModel : public testing::TestWithParam<size_t> {
 protected:
  LanguageModel() { write_model(text_, GetParam(), path_, {}); }

  // Part of a training sentence, so that long n-grams are found, and then any words.
  Gram sentence() {
    const Words known = text_.sentences[draw_below(random_, text_.sentences.size())];
    Gram words(known.begin(), known.end());
    for (int i = 0; i < 3; ++i) {
      const auto word = static_cast<WordId>(draw_below(random_, text_.vocabulary.size()));
      words.push_back(word < kFirstWord ? kUnknownWord : word);
    }
    words.push_back(kSentenceEnd);
    return words;
  }

  static std::vector<float> scores(const Model& model, const Gram& words) {
    std::vector<float> result;
    State state = model.sentence_begin();
    for (const WordId word : words) result.push_back(model.score(state, word).log_probability);
    return result;
  }

  ScratchFolder folder_;
  Path path_ = folder_.path() / "model";
  Random random_{1};
  Text text_ = random_text(random_, 300, 30, 9);
};

TEST_P(LanguageModel, EqualsTheFormulas) {
  const Model model(path_);
  const DirectKneserNey direct(text_, GetParam());
  for (int trial = 0; trial < 10; ++trial) {
    const Gram words = sentence();
    const std::vector<float> found = scores(model, words);
    Gram context{kSentenceBegin};
    for (size_t i = 0; i < words.size(); ++i) {
      ASSERT_NEAR(found[i], std::log10(direct.probability(context, words[i])), 1e-4);
      context.push_back(words[i]);
      if (context.size() == GetParam()) context.erase(context.begin());
    }
  }
}

TEST_P(LanguageModel, SumsToOneEvenOnOneSentence) {
  const Text tiny = text_of({"a b a"});
  write_model(tiny, GetParam(), path_, {});
  const Model model(path_);
  State state = model.sentence_begin();
  for (const WordId next : tiny.sentences[0]) {
    double sum = 0;
    for (WordId word = 0; word < tiny.vocabulary.size(); ++word) {
      State copy = state;
      sum += std::pow(10, model.score(copy, word).log_probability);
    }
    EXPECT_NEAR(sum, 1, 1e-5);
    model.score(state, next);
  }
}

TEST_P(LanguageModel, IsTheSameFromDiskAndThroughArpa) {
  write_model(text_, GetParam(), folder_.path() / "spilled", {4096, folder_.path()});
  EXPECT_TRUE(MappedFile(path_).bytes() == MappedFile(folder_.path() / "spilled").bytes());
  Estimator estimator(GetParam(), {});
  for (size_t s = 0; s < text_.sentences.size(); ++s) estimator.add(text_.sentences[s]);
  estimator.estimate(text_.vocabulary, *arpa_writer(folder_.path() / "arpa"));
  const Gram words = sentence();
  EXPECT_EQ(scores(Model(folder_.path() / "arpa"), words), scores(Model(path_), words));
}

TEST_P(LanguageModel, RunningTextScoresAsSingleWordsDo) {
  const Model model(path_);
  Gram text;
  std::vector<float> expected;
  for (int s = 0; s < 300; ++s) {
    const Gram words = s % 10 == 0 ? Gram{kSentenceEnd} : sentence();
    text.insert(text.end(), words.begin(), words.end());
    std::ranges::copy(scores(model, words), std::back_inserter(expected));
  }
  std::vector<float> found(text.size());
  model.score_text(text, found);
  EXPECT_THAT(found, testing::Pointwise(testing::FloatNear(1e-5), expected));
}

TEST_P(LanguageModel, AnyBracketingGivesTheSameScore) {
  const Model model(path_);
  const std::function<float(Words, Fragment&)> build = [&](Words words, Fragment& result) {
    FragmentScorer scorer(model, result);
    float inner = 0;
    for (size_t size = 0, most = std::max<size_t>(words.size() - 1, 1); !words.empty();
         words = words.subspan(size)) {
      size = 1 + draw_below(random_, std::min(most, words.size()));
      if (size == 1 && (most == 1 || draw_below(random_, 2) == 0)) {
        scorer.add(words[0]);
      } else {
        Fragment part;
        inner += build(words.first(size), part);
        scorer.add(part);
      }
    }
    return inner + scorer.score();
  };
  for (int trial = 0; trial < 300; ++trial) {
    Gram words = sentence();
    const std::vector<float> expected = scores(model, words);
    words.insert(words.begin(), kSentenceBegin);
    Fragment whole;
    ASSERT_NEAR(build(words, whole), std::accumulate(expected.begin(), expected.end(), 0.0), 1e-3);
  }
}

INSTANTIATE_TEST_SUITE_P(Orders, LanguageModel, testing::Range(kLowestOrder, kHighestOrder + 1));

TEST(Arpa, FindsAnNgramWhoseSuffixWasPruned) {
  const ScratchFolder folder;
  const std::string arpa =
      "\\data\\\nngram 1=4\nngram 2=1\nngram 3=1\n\n\\1-grams:\n-99 <s> -0.5\n-1 </s>\n-0.6 a -0.25\n-0.7 "
      "b\n\n"
      "\\2-grams:\n-0.2 <s> a -0.1\n\n\\3-grams:\n-0.05 <s> a b\n\n\\end\\\n";
  write_file(folder.path() / "arpa", arpa);
  const Model model(folder.path() / "arpa");
  State state = model.sentence_begin();
  for (const auto& [word, expected] : {std::pair("a", -0.2), {"b", -0.05}, {"a", -0.6}, {"b", -0.25 - 0.7}}) {
    EXPECT_NEAR(model.score(state, model.vocabulary().find(word)).log_probability, expected, 1e-6);
  }
  write_file(folder.path() / "arpa", arpa.substr(0, arpa.find("\\3")));
  EXPECT_THAT(error_of([&] { Model(folder.path() / "arpa"); }), testing::HasSubstr("truncated"));
}

double probability(const Model& model, const Strings& context, const std::string& word) {
  State state = model.sentence_begin();
  for (const std::string& before : context) model.score(state, model.vocabulary().find(before));
  return std::pow(10, model.score(state, model.vocabulary().find(word)).log_probability);
}

class MixtureTest : public testing::Test {
 protected:
  MixtureTest() {
    for (const size_t order : {4, 2}) {
      const Path path = folder_.path() / std::to_string(order);
      write_model(texts_.emplace_back(random_text(random_, 80, 3 * order, 8)), order, path, {});
      models_.emplace_back(path);
    }
  }

  double interpolated(double first, const Strings& context, const std::string& word) const {
    const auto own = [&](const Model& model) {
      return model.vocabulary().find(word) == kUnknownWord ? 0 : probability(model, context, word);
    };
    return first * own(models_[0]) + (1 - first) * own(models_[1]);
  }

  // Calls visit(context, word) along a text.
  template <class Visit>
  static void walk(const Text& text, const Visit& visit) {
    for (size_t s = 0; s < text.sentences.size(); ++s) {
      Strings context;
      for (const WordId word : text.sentences[s]) {
        visit(context, text.vocabulary[word]);
        context.push_back(text.vocabulary[word]);
      }
      visit(context, "</s>");
    }
  }

  ScratchFolder folder_;
  Random random_{5};
  std::vector<Text> texts_;
  std::vector<Model> models_;
};

TEST_F(MixtureTest, NoOtherWeightGivesALowerPerplexity) {
  const Text held_out = random_text(random_, 40, 8, 8);
  Mixture mixture(models_);
  mixture.fit(held_out);
  const auto log_likelihood = [&](double first) {
    double sum = 0;
    walk(held_out, [&](const Strings& context, const std::string& word) {
      sum += std::log(interpolated(first, context, word));
    });
    return sum;
  };
  for (int percent = 1; percent < 100; percent += 2)
    EXPECT_GE(log_likelihood(mixture.weights()[0]) + 1e-4, log_likelihood(percent / 100.0));
}

TEST_F(MixtureTest, KeepsSeenNgramsAndSumsToOne) {
  Mixture(models_).write(*model_writer(folder_.path() / "mixed", {}));
  const Model mixed(folder_.path() / "mixed");
  walk(texts_[0], [&](const Strings& context, const std::string& word) {
    EXPECT_NEAR(probability(mixed, context, word), interpolated(0.5, context, word), 1e-5);
  });
  walk(random_text(random_, 20, 14, 6), [&](const Strings& context, const std::string& /*word*/) {
    double sum = 0;
    for (WordId id = 0; id < mixed.vocabulary().size(); ++id)
      sum += id == kSentenceBegin ? 0 : probability(mixed, context, mixed.vocabulary()[id]);
    EXPECT_NEAR(sum, 1, 1e-4);
  });
}

TEST_F(MixtureTest, ABinaryModelGivesBackItsNgrams) {
  models_[0].write(*arpa_writer(folder_.path() / "arpa"));
  const Model again(folder_.path() / "arpa");
  walk(random_text(random_, 50, 14, 8), [&](const Strings& context, const std::string& word) {
    EXPECT_EQ(probability(again, context, word), probability(models_[0], context, word));
  });
}

}  // namespace
}  // namespace termwise::lm
