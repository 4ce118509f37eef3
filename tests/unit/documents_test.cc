#include <unicode/msgfmt.h>

#include <set>

#include "formats/plural_forms.h"
#include "formats/po.h"
#include "pipeline/pipeline.h"
#include "shuffler.h"
#include "support.h"
#include "termwise/document.h"

namespace termwise {
namespace {

using testing::HasSubstr;

std::vector<Translation> shuffle_lines(std::span<const Line> lines, const std::string& to,
                                       const std::vector<Term>& terms = {}) {
  const Shuffler engine;
  return Pipeline(engine, std::make_shared<const LanguagePair>(Language("en"), Language(to)))
      .translate(lines, Glossary(terms, "en", to), {});
}

std::string shuffled(const std::string& bytes, Format format, const std::string& to,
                     const std::vector<Term>& terms = {}) {
  Document document(bytes, "a", format, {"en", to});
  return document.write(shuffle_lines(document.lines(), to, terms));
}

std::string tagged_text(Random& random, size_t& tags, size_t depth) {
  const Strings words = {"check", "the", "brake pad", "It", "works.", "(", "H2O", "%s", "文件", ","};
  std::string text;
  for (size_t i = 1 + draw_below(random, 4); i > 0; --i) {
    const size_t tag = ++tags;
    text += draw_below(random, 3) > 0 || depth == 4
                ? words[draw_below(random, words.size())]
                : fmt::format("<t{0}>{1}</t{0}>", tag, tagged_text(random, tags, depth + 1));
    if (i > 1 && draw_below(random, 6) > 0) text += ' ';
  }
  return text;
}

// Each tag's name with its parent's; nothing if they are not well nested.
std::optional<std::set<std::pair<std::string, std::string>>> parents_in(std::string_view text) {
  std::set<std::pair<std::string, std::string>> parents;
  Strings open{""};
  for (const Token& token : find_protected_spans(text)) {
    const std::string name = token.kind == TokenKind::kTag ? name_of_tag(token.in(text)) : "";
    if (name.empty()) continue;
    if (token.in(text)[1] != '/') {
      parents.emplace(name, open.back());
      open.push_back(name);
    } else if (open.back() == name) {
      open.pop_back();
    } else {
      return std::nullopt;
    }
  }
  return open.size() == 1 ? std::optional(parents) : std::nullopt;
}

TEST(Documents, PairsKeepTheirParentsAndSpareTermsWhateverTheEngineDoes) {
  Random random(1);
  std::vector<Line> lines(1000);
  for (size_t tags = 0; Line& line : lines) line.text = tagged_text(random, tags, 0);
  const std::vector<Translation> results = shuffle_lines(lines, "de", {{"brake pad", "Qa Qb"}});
  for (size_t i = 0; i < lines.size(); ++i) {
    ASSERT_EQ(parents_in(results[i].text()), parents_in(lines[i].text)) << lines[i].text << '\n'
                                                                        << results[i].text();
    ASSERT_EQ(split(results[i].text(), "Qa Qb").size() - 1, results[i].terms.size()) << results[i].text();
    for (const TermUse& use : results[i].terms) {
      EXPECT_EQ((Span{use.source_range.begin, use.source_range.end}.in(results[i].plain_source)),
                "brake pad");
      EXPECT_EQ((Span{use.output_range.begin, use.output_range.end}.in(results[i].plain_output)), use.output);
    }
  }
}

TEST(Documents, IcuFormatsEveryTranslatedMessage) {
  const std::string term = "it's {a} #'";
  for (const std::string message :
       {"It''s {n, plural, offset:1 =0 {no pump} one {# pump} other {# pumps}} in {g}.",
        "{g, select, f {Her {n, plural, one {pump} other {# pumps}}} other {The pump '{x}'}} broke.",
        "{n, selectordinal, one {#st} other {#th}} pump of {n, plural, other {# in {n, number, percent}}}"}) {
    const std::string json = shuffled('"' + message + '"', Format::kJson, "ru", {{"pump", term}});
    UErrorCode status = U_ZERO_ERROR;
    const icu::MessageFormat format(icu::UnicodeString::fromUTF8(json.substr(1, json.size() - 2)), "ru",
                                    status);
    for (const int count : {0, 1, 2, 5, 22}) {
      const std::array<icu::UnicodeString, 2> names = {"n", "g"};
      const std::array<icu::Formattable, 2> values = {count, count % 2 == 0 ? "f" : "m"};
      icu::UnicodeString text;
      format.format(names.data(), values.data(), 2, text, status);
      EXPECT_THAT(fold(text.toUTF8String<std::string>()), HasSubstr(term)) << json;
    }
    EXPECT_TRUE(U_SUCCESS(status)) << json;
    EXPECT_THAT(json, testing::AllOf(HasSubstr(" few {"), HasSubstr(" many {")));
  }
}

TEST(Documents, EachPluralFormIsShownItsOwnCount) {
  Document document("msgid \"%d pump\"\nmsgid_plural \"%d pumps\"\nmsgstr[0] \"\"\n", "a", Format::kPo,
                    {"en", "pl"});
  Strings lines;
  for (const Line& line : document.lines()) lines.push_back(line.text);
  EXPECT_THAT(lines, testing::ElementsAre("1 pump", "3 pumps", "5 pumps"));
  const std::vector<PoEntry> entries =
      parse_po(TextFile(document.write(shuffle_lines(document.lines(), "pl")), "a"));
  EXPECT_THAT(entries.at(1).translations, testing::AllOf(testing::SizeIs(3), testing::Each(HasSubstr("%d"))));
}

TEST(Documents, PluralFormulasDivideCountsAsCldrDoes) {
  for (const std::string_view code : split_words(
           "ar be bg cs cy da de es fa fi fr ga he hi hr is ja ko lt lv mk pl pt ro ru sk sl sr tr uk zh")) {
    const std::vector<std::string> categories = plural_categories(Language(code));
    const PluralForms forms = PluralForms::of(Language(code));
    for (size_t count = 0; count < kPluralCounts; ++count)
      ASSERT_EQ(categories[count], categories[forms.sample(forms.form_of(count))]) << code << ' ' << count;
  }
  for (const char* field :
       {"nplurals=2; plural=n;", "nplurals=2; plural=(n>1", "nplurals=INTEGER; plural=EXPRESSION;"})
    EXPECT_FALSE(PluralForms::parse(field)) << field;
}

TEST(Documents, PoStringsSurviveWritingAndReading) {
  const Strings pieces = {"a", " ", "\n", "\"", "\\", "\t", "文", "word ", "\\n"};
  Random random(2);
  for (int i = 0; i < 500; ++i) {
    std::string text;
    for (size_t n = draw_below(random, 120); n > 0; --n) text += pieces[draw_below(random, pieces.size())];
    ASSERT_EQ(parse_po(TextFile(po_statement("msgid", text) + "\nmsgstr \"\"", "a")).at(0).id, text);
  }
}

TEST(Documents, CodesThatCannotBeReorderedStay) {
  const std::string xliff = shuffled(
      R"(<xliff version="2.0" srcLang="en"><unit><segment><source>a <ph id="1" canReorder="firstNo"/> b )"
      R"(<pc id="2" canReorder="no">c</pc> d <ph id="3" canReorder="no"/> e</source></segment></unit></xliff>)",
      Format::kXliff, "de");
  EXPECT_THAT(xliff, testing::ContainsRegex("<target>.*id=\"1\".*id=\"2\".*</pc>.*id=\"3\""));
}

}  // namespace
}  // namespace termwise
