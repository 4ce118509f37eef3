#include <cmath>

#include "exact_seating.h"
#include "hiero/eojeols.h"
#include "korean/morpheme_sampler.h"
#include "text/tokenizer.h"

namespace termwise::korean {
namespace {

using testing::ElementsAre;
using testing::IsSupersetOf;

const Language& korean() {
  static const Language language = analysed(Language("ko"));
  return language;
}

std::vector<Word> analyse(std::string_view text, const std::vector<size_t>& cuts = {}) {
  return analyser_of(korean())->analyse(text, tokenize(text, Language("ko")), cuts);
}

Strings listed(const Word& word, std::string_view text) {
  Strings list;
  for (const Analysis& analysis : word.analyses) {
    std::string& joined = list.emplace_back();
    for (const Morpheme& morpheme : analysis.morphemes)
      joined.append(joined.empty() ? "" : "+").append(word.form(morpheme, text));
  }
  return list;
}

std::string best(std::string_view text) {
  std::string joined;
  for (const Word& word : analyse(text)) joined += (joined.empty() ? "" : "+") + listed(word, text)[0];
  return joined;
}

TEST(Analyser, ListsTheAnalysesOfThePapersFigure) {
  const std::string text = "북한 당국은 이들 전시회를 해마다 개최할 계획이다";
  const std::vector<Strings> figure = {{"북한"},
                                       {"당국+은"},
                                       {"이+들"},
                                       {"전시회+를", "전시+회+를"},
                                       {"해마다", "해마+이+다", "해+마다", "하+어+마다"},
                                       {"개최+하+ㄹ"},
                                       {"계획+이+다", "계획+이+이+다"}};
  const std::vector<Word> words = analyse(text);
  ASSERT_EQ(words.size(), figure.size());
  for (size_t i = 0; i < words.size(); ++i) EXPECT_THAT(listed(words[i], text), IsSupersetOf(figure[i]));
}

TEST(Analyser, HandlesWhatTheLexiconLacks) {
  EXPECT_EQ(best("쿠버네티스를 Python3에서 12개씩 엽니다."),
            "쿠버네티스+를+Python3+에서+12+개+씩+열+ㅂ니다+.");
  EXPECT_EQ(best("북한당국은이들전시회를해마다개최할계획이다."),
            best("북한 당국은 이들 전시회를 해마다 개최할 계획이다."));
}

TEST(Analyser, PlacesFusedMorphemes) {
  const std::string text = "눈물을 흘렸다, 개최할";
  Strings places;
  for (const Word& word : analyse(text)) {
    for (const Morpheme& morpheme : word.analyses[0].morphemes)
      places.push_back(std::string(word.form(morpheme, text)) + "=" +
                       std::string(word.place(morpheme).in(text)));
  }
  EXPECT_THAT(places, ElementsAre("눈물=눈물", "을=을", "흘리=흘렸", "었=렸", "다=다", ",=,", "개최=개최",
                                  "하=할", "ㄹ=할"));
}

TEST(Analyser, CoversAnyTextAndKeepsToCuts) {
  const std::u32string_view alphabet = U"가이다는을할했습니파일열엽쀍힣ㅋ a1.(";
  Random random(6);
  for (int trial = 0; trial < 300; ++trial) {
    std::string text;
    for (size_t length = 1 + draw_below(random, 40); length > 0; --length)
      append_char(text, alphabet[draw_below(random, alphabet.size() - (trial % 2 == 0 ? 6 : 0))]);
    const size_t cut = first_chars(text, 3).size();
    std::string covered;
    for (const Word& word : analyse(text, {cut})) {
      covered += word.token.in(text);
      double sum = 0;
      for (const auto& [morphemes, probability] : word.analyses) {
        sum += probability;
        size_t end = word.token.begin;
        for (const Morpheme& morpheme : morphemes) {
          const Span place = word.place(morpheme);
          EXPECT_TRUE(place.begin <= end && place.begin < place.end &&
                      (!word.is_hangul() || cut <= place.begin || place.end <= cut))
              << text;
          end = std::max(end, place.end);
        }
        EXPECT_EQ(end, word.token.end) << text;
      }
      EXPECT_NEAR(sum, 1, 1e-4) << text;
    }
    std::string units;
    for (const Token& token : tokenize(text, korean())) units += token.in(text);
    std::erase(text, ' ');
    EXPECT_EQ(covered, text);
    EXPECT_EQ(units, text);
  }
}

TEST(Units, AreContentWordsParticlesAndWholeVerbs) {
  const std::string text = "배관공이 배관에서는 네트워크장치를 점검했습니다";
  Strings spelled;
  for (const Piece& piece : to_pieces(text, tokenize(text, korean()))) spelled.push_back(piece.spelled());
  EXPECT_THAT(spelled, ElementsAre("배관공", "￭이", "배관", "￭에서", "￭는", "네트워크", "￭장치", "￭를",
                                   "점검", "￭했습니다"));
}

TEST(Units, LeaveANumberItsUnit) {
  const std::string text = "3만원을";
  Strings units;
  for (const Token& token : tokenize(text, korean())) units.emplace_back(token.in(text));
  EXPECT_THAT(units, ElementsAre("3", "만", "원", "을"));
}

TEST(Eojeols, AreWellFormedWhateverTheRulesGive) {
  std::vector<hiero::OutputWord> words;
  for (const std::string_view spelled :
       split_words("￭에서 배관 ￭를 ￭로 여과기 ￭은 엽니다 ￭와 ￭하지만 ￭, ￭가 표 ￭을 ￭(￭ 를 ￭)"))
    words.push_back({Piece::parse(spelled)});
  hiero::form_eojeols(korean(), words);
  std::string text;
  for (size_t i = 0; i < words.size(); ++i)
    text += (i > 0 && space_between(words[i - 1].piece, words[i].piece) ? " " : "") + words[i].piece.text;
  EXPECT_EQ(text, "배관을 여과기는 엽니다 하지만, 표을(를)");
}

// Three sentences whose words have two analyses each, or one.
class MorphemeModelTest : public testing::Test {
 protected:
  static constexpr bayes::PitmanYor kUnigrams{0.3, 2};
  static constexpr bayes::PitmanYor kBigrams{0.6, 0.8};
  using Choices = std::vector<uint8_t>;

  MorphemeModelTest() {
    for (const auto& sentence : corpus_) sampler_.add(sentence);
  }

  Word word(const std::vector<std::vector<std::string_view>>& analyses) {
    Word made;
    for (const auto& forms : analyses) {
      std::vector<Morpheme>& morphemes = morphemes_.emplace_front();
      for (const std::string_view form : forms) morphemes.push_back({form});
      made.analyses.push_back({morphemes, 0.5});
    }
    return made;
  }

  static Strings forms(const std::vector<Word>& sentence, size_t code, Choices& choices) {
    Strings result{"<s>"};
    for (const Word& word : sentence) {
      for (const Morpheme& morpheme :
           word.analyses[choices.emplace_back(code >> choices.size() & 1)].morphemes)
        result.emplace_back(morpheme.form);
    }
    result.emplace_back("</s>");
    return result;
  }

  std::forward_list<std::vector<Morpheme>> morphemes_;
  std::vector<std::vector<Word>> corpus_{{word({{"a"}, {"b"}}), word({{"a", "b"}, {"b", "a"}})},
                                         {word({{"a", "a"}, {"b"}}), word({{"b"}, {"a"}})},
                                         {word({{"a", "b"}, {"b", "b"}})}};
  MorphemeSampler sampler_{Prior::kUniform, kUnigrams, kBigrams};
  Random random_{8};
};

TEST_F(MorphemeModelTest, SamplesTheExactPosterior) {
  std::map<Choices, double> exact;
  for (size_t code = 0; code < 32; ++code) {
    Choices choices;
    std::vector<ExactDraw> draws;
    for (const auto& sentence : corpus_) {
      const Strings line = forms(sentence, code, choices);
      for (size_t i = 1; i < line.size(); ++i)
        draws.push_back({{{line[i - 1], kBigrams}, {"", kUnigrams}},
                         line[i],
                         i + 1 == line.size() ? 0.5 : 0.25 / (11172 + 51)});
    }
    exact[choices] = ExactSeating::probability(draws);
  }
  std::map<Choices, double> sampled;
  for (int sweep = 0; sweep < 100000; ++sweep) {
    sampler_.sweep(random_);
    Choices choices;
    for (size_t s = 0; s < corpus_.size(); ++s)
      std::ranges::copy(sampler_.choices(s), std::back_inserter(choices));
    ++sampled[choices];
  }
  EXPECT_LT(total_variation(exact, sampled), 0.02);
}

TEST_F(MorphemeModelTest, GivesExactPosteriorsAndTheBestPath) {
  const ScratchFolder folder;
  sampler_.sweep(random_);
  sampler_.write(folder.path() / "model");
  const lm::Model bigrams(folder.path() / "model");
  std::vector<Word> sentence = {word({{"a", "b"}, {"b"}}), word({{"b", "a"}, {"a"}}),
                                word({{"a", "a"}, {"b", "b"}})};
  std::map<const Morpheme*, double> weights;
  std::pair<double, Choices> likeliest;
  double total = 0;
  for (size_t code = 0; code < 8; ++code) {
    Choices choices;
    const Strings line = forms(sentence, code, choices);
    lm::State state = bigrams.sentence_begin();
    double weight = 1;
    for (const std::string& form : std::span(line).subspan(1))
      weight *= std::pow(10, bigrams.score(state, bigrams.vocabulary().find(form)).log_probability);
    for (size_t w = 0; w < 3; ++w) weights[sentence[w].analyses[choices[w]].morphemes.data()] += weight;
    likeliest = std::max(likeliest, {weight, choices});
    total += weight;
  }
  const std::vector<Word> before = sentence;
  MorphemeModel(folder.path() / "model", Prior::kUniform).weigh(sentence);
  for (size_t w = 0; w < 3; ++w) {
    EXPECT_EQ(sentence[w].analyses[0].morphemes.data(),
              before[w].analyses[likeliest.second[w]].morphemes.data());
    for (const auto& [morphemes, probability] : sentence[w].analyses)
      EXPECT_NEAR(probability, weights[morphemes.data()] / total, 1e-5);
  }
}

}  // namespace
}  // namespace termwise::korean
