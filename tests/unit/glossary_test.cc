#include "glossary/verifier.h"
#include "korean/analyser.h"
#include "pipeline/segment.h"
#include "support.h"

namespace termwise {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// The matched text of each term, with "?" after a hint.
Strings found(const std::string& text, const std::vector<Term>& terms, const char* from = "en",
              const char* to = "de") {
  const Segmenter segmenter(
      std::make_shared<const LanguagePair>(korean::analysed(Language(from)), Language(to)));
  Strings result;
  for (const Segment::Sentence& sentence :
       segmenter.analyse({text, {}}, Glossary(terms, from, to)).sentences) {
    for (const Constraint& constraint : sentence.source.constraints) {
      if (!is_protected(constraint.kind))
        result.push_back(std::string(constraint.span.in(sentence.source.text)) +
                         (constraint.hint ? "?" : ""));
    }
  }
  return result;
}

Strings located(const std::string& text, const Strings& targets, const char* language = "de",
                bool exact = false) {
  std::vector<Constraint> constraints;
  for (const std::string& target : targets) constraints.push_back({.targets = {target}, .exact = exact});
  Strings result;
  for (const Span place : Verifier(text, Language(language)).locate(constraints))
    result.emplace_back(place.in(text));
  return result;
}

TEST(Matcher, TakesTheLeftmostThenLongestAtWordBoundaries) {
  EXPECT_THAT(found("Check rear brake pad wear.", {{"brake", "A"}, {"brake pad", "B"}, {"pad wear", "C"}}),
              ElementsAre("brake pad"));
  EXPECT_THAT(found("A spinning pin, a pinch.", {{"pin", "Stift"}}), ElementsAre("pin"));
  EXPECT_THAT(found("{manual} <a id=\"manual\">manual</a> https://example.org/manual", {{"manual", "Heft"}}),
              ElementsAre("manual"));
}

TEST(Matcher, FindsKoreanContentMorphemes) {
  const auto in = [](const std::string& text, const Term& term) { return found(text, {term}, "ko", "en"); };
  EXPECT_THAT(in("전시회를 개최할 계획이다.", {"개최", "hold"}), ElementsAre("개최"));
  EXPECT_THAT(in("배관설비와 배관 설비", {"배관 설비", "plumbing"}), ElementsAre("배관설비", "배관 설비"));
  EXPECT_THAT(in("오래된배관을점검합니다", {"배관", "pipe"}), ElementsAre("배관"));
  EXPECT_THAT(in("파드가 파드에서 파드들을", {"파드", "pod"}), ElementsAre("파드", "파드", "파드"));
  EXPECT_THAT(in("문을 엽니다. 표의 열을 셉니다.", {"열다", "open"}), ElementsAre("엽니다"));
  EXPECT_THAT(in("파일을 삭제했습니다.", {"삭제하다", "delete"}), ElementsAre("삭제했습니다"));
  EXPECT_THAT(in("프라하는 중요합니다.", {"프라하", "Prague"}), ElementsAre("프라하"));
  EXPECT_THAT(in("값을 가지는 변수", {"가지", "branch"}), IsEmpty());
  EXPECT_THAT(in("설치는 중요합니다.", {"설치", "installation"}), ElementsAre("설치"));
  EXPECT_THAT(in("배관용 자재", {"배관", "pipe"}), ElementsAre("배관"));
  EXPECT_THAT(in("포도를 먹습니다.", {"포", "cannon"}), IsEmpty());
  EXPECT_THAT(in("공장을 자동화합니다.", {"자동", "auto"}), IsEmpty());
  EXPECT_THAT(in("파일이 있습니다.", {"이", "tooth"}), IsEmpty());
  EXPECT_THAT(in("이 전 단계", {"이전", "transfer"}), IsEmpty());
  EXPECT_THAT(in("점검을 하고 배관을 점검합니다.",
                 {.source = "점검", .target = "inspection", .part_of_speech = "noun"}),
              ElementsAre("점검", "점검?"));
}

TEST(Matcher, IgnoresHowTheTextWasTyped) {
  EXPECT_THAT(found("The cafe\u0301", {{"café", "A"}}), ElementsAre("café"));
  EXPECT_THAT(found("The driver’s\u00A0 seat", {{"driver's seat", "A"}}), ElementsAre("driver’s\u00A0 seat"));
  EXPECT_THAT(found("Use C++, .NET and MP3 on Windows 10.",
                    {{"C++", "A"}, {".NET", "B"}, {"mp3", "C"}, {"Windows 10", "D"}}),
              ElementsAre("C++", ".NET", "MP3", "Windows 10"));
}

TEST(Matcher, NoSentenceEndsInsideATerm) {
  EXPECT_THAT(found("Ask Acme Co. Europe now.", {{"Acme Co. Europe", "A"}}), ElementsAre("Acme Co. Europe"));
}

TEST(Matcher, CaseTellsNamesFromCommonWords) {
  EXPECT_THAT(found("Select the voxel slice.", {{"Voxel", "A"}, {"Slice", "B"}}),
              ElementsAre("voxel", "slice"));
  EXPECT_THAT(found("You may leave in May.", {{"May", "Mai"}}), ElementsAre("May"));
  EXPECT_THAT(found("Give it to IT.", {{"IT", "EDV"}}), ElementsAre("IT"));
  EXPECT_THAT(found("Nice work in Nice.", {{"Nice", "Nizza"}}), ElementsAre("Nice?", "Nice"));
  EXPECT_THAT(found("A turkey from Turkey.", {{"turkey", "Pute"}}), ElementsAre("turkey", "Turkey?"));
  EXPECT_THAT(found("Turn the page.", {{"Page", "Seite"}, {"Slice", "Schicht"}}), ElementsAre("page"));
  EXPECT_THAT(found("You may.", {{"May", "Mai", "", false}}), ElementsAre("may"));
  EXPECT_THAT(found("A voxel.", {{"Voxel", "A", "", true}}), IsEmpty());
}

TEST(Matcher, FindsInflectedForms) {
  EXPECT_THAT(found("Batteries, voxels, children, settings and APIs",
                    {{"battery", "A"}, {"voxel", "B"}, {"child", "C"}, {"setting", "D"}, {"API", "E"}}),
              ElementsAre("Batteries", "voxels", "children", "settings", "APIs"));
  EXPECT_THAT(found("The news is a mess.", {{"new", "neu"}, {"mes", "A"}}), IsEmpty());
  EXPECT_THAT(found("Die Bremsbeläge der akuten Bronchitis", {{"Bremsbelag", "a"}, {"akute Bronchitis", "b"}},
                    "de", "en"),
              ElementsAre("Bremsbeläge", "akuten Bronchitis"));
  EXPECT_THAT(Glossary({{"talo", "house"}}, "fi", "en").notes(), ElementsAre(testing::HasSubstr("Finnish")));
}

TEST(Matcher, AnotherWordClassIsAHint) {
  EXPECT_THAT(found("We are paying. We pay. The pay.", {{"pay", "Lohn"}}),
              ElementsAre("paying?", "pay?", "pay"));
  EXPECT_THAT(found("We stopped it.", {{"stop", "anhalten"}}), ElementsAre("stopped"));
  EXPECT_THAT(found("Paying the pay.", {{"pay", "payer", "verb"}}, "en", "fr"),
              ElementsAre("Paying", "pay?"));
}

TEST(Matcher, KnowsKoreanAndChineseWords) {
  EXPECT_THAT(found("배관을 배관공 배관에서는", {{"배관", "pipe"}, {"을", "x"}}, "ko", "en"),
              ElementsAre("배관", "배관"));
  EXPECT_THAT(found("请在香港打开文件。", {{"香港", "a"}, {"打开 文件", "b"}, {"港", "c"}}, "zh", "en"),
              ElementsAre("香港", "打开文件"));
}

TEST(Verifier, AcceptsInflectionsAndCompounds) {
  EXPECT_THAT(located("Bremsbeläge im Akkufach bei akuten Bronchitis, MASSE",
                      {"Bremsbelag", "Akku", "akute Bronchitis", "Maße"}),
              ElementsAre("Bremsbeläge", "Akku", "akuten Bronchitis", "MASSE"));
  EXPECT_THAT(located("Akkus im Akkufach", {"Akku"}, "de", true), ElementsAre(""));
  EXPECT_THAT(located("Der Start", {"Art"}), ElementsAre(""));
  EXPECT_THAT(located("la puerta", {"puerto"}, "es"), ElementsAre(""));
}

TEST(Verifier, ATermWithAChoiceMakesRoom) {
  const std::vector<Constraint> terms = {{.targets = {"border", "rim"}}, {.targets = {"border"}}};
  EXPECT_THAT(Verifier("border rim", Language("en")).locate(terms), ElementsAre(Span{7, 10}, Span{0, 6}));
}

TEST(Verifier, NeedsAPlaceForEachTerm) {
  EXPECT_THAT(located("Der Akku", {"Akku", "Akku"}), ElementsAre("Akku", ""));
  EXPECT_THAT(located("Der Vermieter", {"Mieter", "Vermieter"}), ElementsAre("", "Vermieter"));
}

}  // namespace
}  // namespace termwise
