#include "termwise/translator.h"

#include <set>

#include "support.h"
#include "termwise/train.h"
#include "text/unicode.h"

namespace termwise {
namespace {

using testing::HasSubstr;

class Translating : public testing::Test {
 protected:
  static const Translator& translator() {
    static const Translator shared = [] {
      const ScratchFolder folder;
      train({.corpora = {Path(TERMWISE_EXAMPLES) / "memory.tsv"},
             .from = "en",
             .to = "de",
             .out = folder.path() / "model"});
      return Translator(folder.path() / "model");
    }();
    return shared;
  }
  static Translation run(const std::string& text, const std::vector<Term>& terms = {},
                         const TranslateOptions& options = {}) {
    return translator().translate(std::vector<Line>{{text, {}}}, Glossary(terms, "en", "de"), options)[0];
  }
};

TEST_F(Translating, ATermStandsInPlaceOfTheModelsWord) {
  EXPECT_EQ(run("You must replace the pump.").text(), "Sie müssen die Pumpe ersetzen.");
  const Translation forced = run("You must replace the pump.", {{"pump", "Luftpumpe"}});
  EXPECT_EQ(forced.text(), "Sie müssen die Luftpumpe ersetzen.");
  EXPECT_EQ(forced.terms.at(0).how, TermUse::How::kForced);
  EXPECT_EQ(run("You must replace the pump.", {{"pump", "Pumpe"}}).terms.at(0).how, TermUse::How::kModel);
}

TEST_F(Translating, TheModelChoosesAmongTargets) {
  const TermUse use = run("Check the pump.", {{"pump", "Zzyzx"}, {"pump", "Pumpe"}}).terms.at(0);
  EXPECT_EQ(use.target, "Pumpe");
}

TEST_F(Translating, ATargetInflectsUnlessItIsExact) {
  EXPECT_EQ(run("Both pumps are new.", {{"pump", "Luftpumpe"}}).terms.at(0).output, "Luftpumpen");
  EXPECT_EQ(run("Both pumps are new.", {{"pump", "Rad"}}).terms.at(0).output, "Räder");
  EXPECT_EQ(
      run("Both pumps are new.", {{.source = "pump", .target = "Rad", .exact = true}}).terms.at(0).output,
      "Rad");
}

TEST_F(Translating, CapitalsFollowTheSource) {
  EXPECT_EQ(run("Check the PUMP.", {{"pump", "Gebläse"}}).terms.at(0).output, "GEBLÄSE");
  EXPECT_EQ(run("Check the ABS.", {{"ABS", "Bremshilfe"}}).terms.at(0).output, "Bremshilfe");
  EXPECT_EQ(run("Check the pump.", {{"check", "testen"}}).terms.at(0).output, "Testen");
  EXPECT_EQ(run("Npm is new.", {{"npm", "npm"}}).terms.at(0).output, "npm");
  EXPECT_EQ(run("CHECK THE PUMP AT https://example.org/a").text().find("Pumpe"), std::string::npos);
  EXPECT_THAT(run("CHECK THE PUMP AT https://example.org/a").text(), HasSubstr("https://example.org/a"));
}

TEST_F(Translating, EdgesAcceleratorsAndNumbersSurvive) {
  EXPECT_EQ(run("\t Check the &pump.\\n \r").text(), "\t &Prüfen Sie die Pumpe.\\n \r");
  EXPECT_THAT(run("We have sent 1,500 pumps to {0}.").text(), HasSubstr("1.500 Pumpen an {0}"));
  EXPECT_THAT(run("The pump is 10px.").text(), HasSubstr("10px"));
  EXPECT_EQ(run(" * %s: 42 ").text(), " * %s: 42 ");
}

TEST_F(Translating, ALinesOwnTermsAlwaysBind) {
  const Line line{"We are paying the bank by the bank.",
                  {{"pay", "Lohn"}, {"bank", "Bank"}, {"bank", "Ufer"}, {"river", "Fluss"}}};
  const Translation result =
      translator().translate(std::vector{line}, Glossary({{"the bank", "Institut"}}, "en", "de"))[0];
  EXPECT_THAT(result.terms, testing::ElementsAre(testing::Field(&TermUse::output, "Lohn"),
                                                 testing::Field(&TermUse::output, "Bank"),
                                                 testing::Field(&TermUse::output, "Ufer")));
  EXPECT_EQ(result.absent.at(0).source, "river");
}

TEST_F(Translating, UnenforcedTermsAreOnlyReported) {
  const Translation result =
      run("Check the pump and the chain.", {{"pump", "Gebläse"}, {"chain", "Kette"}}, {.enforce = false});
  EXPECT_EQ(result.terms.at(0).how, TermUse::How::kMissed);
  EXPECT_EQ(result.terms.at(1).how, TermUse::How::kModel);
}

TEST_F(Translating, NBestIsDistinctOrderedAndKeepsTheTerms) {
  const Translation result = run("Check the pump. Keep the chain dry.", {{"pump", "Gebläse"}}, {.n_best = 8});
  ASSERT_EQ(result.candidates.size(), 8);
  std::set<std::string> texts;
  for (const Candidate& candidate : result.candidates) {
    EXPECT_THAT(candidate.text, HasSubstr("Gebläse"));
    texts.insert(candidate.text);
  }
  EXPECT_EQ(texts.size(), 8);
  EXPECT_TRUE(std::ranges::is_sorted(result.candidates, std::greater(), &Candidate::score));
}

TEST_F(Translating, ThePromiseHoldsOnRandomText) {
  const Strings words = {
      "check", "the", "The",     "pump", "chain", "you",  "must", "replace",   "is",
      "from",  "if",  "damaged", ",",    ".",     "(",    "\"",   "-",         "%s",
      "%d",    "<b>", "{x}",     "17",   "📦",    "文件", "|||",  "brake pad", "one two three four five six",
      "?"};
  const Glossary glossary(
      {{"pump", "qpump"}, {"brake pad", "Qbrake Qpad"}, {"one two three four five six", "<s>-Qlong"}}, "en",
      "de");
  Random random(1);
  std::vector<Line> lines(400);
  for (Line& line : lines) {
    for (size_t i = draw_below(random, 40); i > 0; --i)
      line.text += words[draw_below(random, words.size())] + ' ';
  }
  const auto count = [](const std::string& text, std::string_view part) {
    return split(to_lower(text), part).size() - 1;
  };
  const auto formats = [](const std::string& text) {
    std::string letters;
    for (size_t at = 0; (at = text.find('%', at)) != std::string::npos;) letters += text.at(++at);
    return letters;
  };
  const std::vector<Translation> results = translator().translate(lines, glossary);
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string& output = results[i].text();
    for (const auto& [from, to] : {std::pair("pump", "qpump"),
                                   {"pump", "pump"},
                                   {"brake pad", "qbrake qpad"},
                                   {"six", "<s>-qlong"},
                                   {"<b>", "<b>"},
                                   {"{x}", "{x}"},
                                   {"17", "17"},
                                   {"📦", "📦"},
                                   {"文件", "文件"},
                                   {"|||", "|||"}}) {
      ASSERT_EQ(count(lines[i].text, from), count(output, to)) << lines[i].text << '\n' << output;
    }
    ASSERT_EQ(formats(lines[i].text), formats(output)) << output;
  }
}

}  // namespace
}  // namespace termwise
