#include <cmath>
#include <map>
#include <numbers>

#include "cdec/plf.h"
#include "cdec/text_decoder.h"
#include "support.h"

namespace termwise::cdec {
namespace {

using testing::HasSubstr;

class CdecTest : public testing::Test {
 protected:
  Path file(const std::string& name, const std::string& contents) const {
    write_file(folder_.path() / name, contents);
    return folder_.path() / name;
  }

  // The score of each translation.
  std::map<std::string, double> decode(const std::string& grammar, const std::string& line,
                                       const SearchOptions& options = {.n_best = 100}) const {
    const Path weights =
        file("weights", "# tuned\nP 1\nPhraseModel_1=2\nGlue -1\nPassThrough -100\nLatticeCost_0 0.5\n");
    std::map<std::string, double> scores;
    const TextDecoder decoder(weights, std::vector{file("grammar", grammar)}, {});
    for (const Hypothesis& found : decoder.decode(line, "input:7", options).hypotheses) {
      if (found.score > -50) scores[found.text] = found.score;
    }
    return scores;
  }

  ScratchFolder folder_;
};

TEST_F(CdecTest, ScoresAreTheSumsWorkedOutByHand) {
  const std::string grammar =
      "[X] ||| a ||| A ||| P=-1 ||| 0-0\n[X] ||| b ||| B ||| 9 -1\n[X] ||| ab ||| AB ||| P=-4\n[X] ||| c ||| "
      "||| P=+1e-1\n"
      "[X] ||| [X] [X] ||| [2] [1] ||| P=-3\n[X] ||| [X,1] c ||| C [X,1] ||| P=-0.5\n";
  using Scores = std::map<std::string, double>;
  EXPECT_EQ(decode(grammar, "a b"), (Scores{{"A B", -1 - 2 - 1}, {"B A", -1 - 2 - 3}}));
  EXPECT_EQ(decode(grammar, "a b", {.longest_span = 1, .n_best = 9}), (Scores{{"A B", -4}}));
  EXPECT_EQ(decode(grammar, "((('a',-2,1),('ab',-1,2),),(('b',{'P':-4},1),),)"),
            (Scores{{"A B", -4 - 1 - 4}, {"B A", -6 - 1 - 4}, {"AB", -4 - 0.5}}));
  EXPECT_THAT(decode(grammar, "<seg id=\"3\"> a c </seg>"),
              testing::ElementsAre(testing::Pair("A", testing::DoubleNear(-1 + 0.1 - 1, 1e-6)),
                                   testing::Pair("C A", -1.5)));
  EXPECT_EQ(decode(grammar, ""), (Scores{{"", 0}}));
}

TEST_F(CdecTest, TheLanguageModelScoresTheWholeSentence) {
  const Path model = file("arpa",
                          "\\data\\\nngram 1=5\nngram 2=2\n\\1-grams:\n-3 <unk>\n-99 <s> -0.5\n-1 </s>\n-1 A "
                          "-0.25\n-2 B\n\\2-grams:\n-0.125 B A\n-0.5 <s> B\n\\end\\\n");
  const Path grammar =
      file("grammar", "[X] ||| a ||| A |||\n[X] ||| b ||| B |||\n[X] ||| [X,1] b ||| B [X,1] |||\n");
  const TextDecoder decoder(file("weights", "LanguageModel 2\nLanguageModel_OOV -1\nWordPenalty 1\n"),
                            {&grammar, 1}, {&model, 1});
  const Hypothesis best = decoder.decode("a b z", "", {}).hypotheses.at(0);
  EXPECT_EQ(best.text, "B A z");
  EXPECT_NEAR(best.score, 2 * (-0.5 - 0.125 + (-0.25 - 3) - 1) - 1 - 3 / std::numbers::ln10, 1e-5);
}

TEST_F(CdecTest, MalformedRulesGetTheirLineAndCause) {
  for (const auto& [rule, cause] :
       std::map<std::string, std::string>{{"a ||| A", "expected \"[X]"},
                                          {"[S] ||| a ||| A", "starts with [X]"},
                                          {"[X] ||| [NP,1] a ||| [1]", "not [NP]"},
                                          {"[X] ||| [X,2] a ||| [2]", "not numbered"},
                                          {"[X] ||| [X,1] a ||| A", "lacks a non-terminal"},
                                          {"[X] ||| [X,1] a ||| [1] [1]", "used twice"},
                                          {"[X] ||| a ||| [0]", "not in the source"},
                                          {"[X] ||| [X,1] ||| A [1]", "only a non-terminal"},
                                          {"[X] ||| [X] a [X] [X] ||| [1] [2] [3]", "at most 2"},
                                          {"[X] ||| a ||| A ||| P=nan", "Name=number"},
                                          {"[X] ||| a ||| A ||| P=1 ||| 0:0", "word link"}}) {
    EXPECT_THAT(error_of([&] { decode("[X] ||| b ||| B\n" + rule, "a"); }),
                testing::AllOf(HasSubstr("grammar:2: "), HasSubstr(cause)));
  }
}

TEST_F(CdecTest, MalformedLatticesGetTheirLineAndCause) {
  for (const auto& [line, cause] :
       std::map<std::string, std::string>{{"((('a',1,1),)", "expected \",\" at character 14"},
                                          {"((('a',x,1),),)", "a number at character 8"},
                                          {"((('a',1,0),),)", "distance"},
                                          {"((('a',1,2),),)", "after the last node"},
                                          {"((('a',1,1),),(),)", "no path"},
                                          {"((('a,1,1),),)", "expected \"'\""},
                                          {"a <s> b", "<s> and </s>"},
                                          {"<seg id=\"1\"> a", "</seg>"}}) {
    EXPECT_THAT(error_of([&] { decode("[X] ||| a ||| A", line); }),
                testing::AllOf(HasSubstr("input:7: "), HasSubstr(cause)));
  }
}

TEST(Plf, ReadsWhatItWrites) {
  const std::string text = R"plf(((('it\'s',-0.5,1),('a\\b',-2,2),),(('(',0,1),),))plf";
  const WordLattice lattice = parse_lattice(text, "");
  EXPECT_EQ(lattice.at(0).at(0).word, "it's");
  EXPECT_EQ(lattice.at(0).at(1).word, "a\\b");
  EXPECT_EQ(format_plf(lattice), text);
}

}  // namespace
}  // namespace termwise::cdec
