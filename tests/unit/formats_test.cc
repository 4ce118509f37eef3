#include "formats/corpus.h"
#include "formats/lines.h"
#include "formats/table.h"
#include "support.h"

namespace termwise {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Formats : public testing::Test {
 protected:
  Path file(const std::string& name, std::string_view contents) const {
    write_file(folder_.path() / name, contents);
    return folder_.path() / name;
  }
  Strings pairs(const std::string& name, std::string_view contents) const {
    Strings result;
    read_corpus(file(name, contents), languages_, {}, [&](const SegmentPair& pair, size_t) {
      if (!pair.source.empty() && !pair.target.empty()) result.push_back(pair.source + '=' + pair.target);
    });
    return result;
  }

  ScratchFolder folder_;
  LanguagePair languages_{Language("en"), Language("de")};
};

TEST_F(Formats, OnlyALineFeedEndsALine) {
  EXPECT_THAT(read_lines(file("a", "\uFEFFa\r\n\nb\u2028c")), ElementsAre("a\r", "", "b\u2028c"));
  EXPECT_THAT(read_lines(file("empty", "")), testing::IsEmpty());
  EXPECT_THAT(error_of([&] { read_lines(file("bad", "ok\ncaf\xE9\n")); }), HasSubstr("bad:2: invalid UTF-8"));
  EXPECT_THAT(error_of([&] { read_lines(file("long", std::string(kLongestLine + 1, 'a'))); }),
              HasSubstr("long:1: the line is longer"));
}

TEST_F(Formats, TablesReadAlikeHoweverTheyWereSaved) {
  for (const auto& [name, contents] : std::vector<std::pair<std::string, std::string>>{
           {"a.tsv", "nut\tMutter\nbolt, long\tBolzen\n"},
           {"a.csv", "\uFEFFen,de\r\nnut,Mutter\r\n\"bolt, long\",Bolzen"},
           {"a.csv",
            "sep=;\nMy terms;\n;\nDeutsch;Notes;English\nMutter;\"two\nlines\";nut\n Bolzen ;;bolt, long\n"},
           {"a.csv", "Target,Source\rMutter,nut\rBolzen,\"bolt, long\"\r"},
           {"a.txt", "de_DE\ten-US\n\"Mutter\"\t\"nut\"\n\nBolzen\tbolt, long\n"}}) {
    EXPECT_THAT(pairs(name, contents), ElementsAre("nut=Mutter", "bolt, long=Bolzen")) << contents;
  }
  EXPECT_THAT(pairs("a.txt", std::string_view("\xFF\xFE"
                                              "a\0\t\0\xE4\0",
                                              8)),
              ElementsAre("a=ä"));
}

TEST_F(Formats, ARowThatNamesOneSideIsAnEntry) {
  EXPECT_THAT(pairs("a.tsv", "source\tQuelle\nEnglish\tEnglisch\n"),
              ElementsAre("source=Quelle", "English=Englisch"));
}

TEST_F(Formats, QuotesInSentencesAreText) {
  EXPECT_THAT(pairs("a.tsv", "\"Go on\t\"Weiter\n\"Save\" it\tEnde\"\n"),
              ElementsAre("\"Go on=\"Weiter", "\"Save\" it=Ende\""));
}

TEST_F(Formats, BadTablesNameThePlaceAndTheCause) {
  EXPECT_THAT(error_of([&] { pairs("a.csv", "English,Notes\nnut,small\n"); }),
              HasSubstr("a.csv:1: no German column"));
  EXPECT_THAT(error_of([&] { pairs("a.csv", "en,fr\nnut,écrou\n"); }),
              HasSubstr("a.csv:1: no German column"));
  EXPECT_THAT(error_of([&] { pairs("a.csv", "en,de\nnut,\n"); }),
              HasSubstr("a.csv:1: column \"de\" is empty"));
  EXPECT_THAT(error_of([&] { pairs("a.csv", "a,b\nc,d\ne,f\ng,h\nEnglish,Deutsch\n"); }),
              HasSubstr("a.csv:5: this row reads as a header"));
  EXPECT_THAT(error_of([&] { pairs("a.csv", "nut\nbolt\n"); }), HasSubstr("a.csv:1: no German column"));
  EXPECT_THAT(error_of([&] { pairs("a.csv", "a,b\n\"c,d\ne,f\n"); }),
              HasSubstr("a.csv:2: a quoted cell is never closed"));
}

TEST_F(Formats, TheNearestVarietyGivesTheColumn) {
  const Path path = file(
      "a.csv",
      "English,Chinese (Traditional),Simplified Chinese,Portuguese (Brazil),pt_PT,Notes (German),Deutsch\n");
  for (const auto& [code, column] : {std::pair("zh-TW", 1), {"zh", 2}, {"pt-PT", 4}, {"de", 6}})
    EXPECT_THAT(read_tables(path, {Language("en"), Language(code)}).at(0).targets, ElementsAre(column))
        << code;
}

TEST_F(Formats, RowsMayNameTheirLanguages) {
  EXPECT_THAT(pairs("a.csv", "sourceLang,targetLang,source,target\nen,fr,a,b\nen,de_DE,c,d\nde,en,e,f\n"),
              ElementsAre("c=d", "f=e"));
}

TEST_F(Formats, OneChosenColumnLeavesTheOther) {
  const Path path = file("a.csv", "Term,Translation\nMutter,nut\n");
  EXPECT_THAT(error_of([&] { read_tables(path, languages_); }), HasSubstr("--source-column"));
  const Table table = read_tables(path, languages_, {.source_column = "2"}).at(0);
  ASSERT_EQ(table.rows.size(), 1);
  EXPECT_EQ(table.rows[0].cell(table.targets.at(0)), "Mutter");
  const Path numbered = file("b.csv", "ID,English,Indonesian\n1,nut,mur\n");
  EXPECT_THAT(read_tables(numbered, {Language("en"), Language("id")}).at(0).targets, ElementsAre(2));
}

TEST_F(Formats, ColumnsCanBeChosen) {
  const Path path = file("a.csv", "id,Begriff,Wort\n1,Mutter,nut\n");
  const Table table = read_tables(path, languages_, {"wort", "Begriff"}).at(0);
  ASSERT_EQ(table.rows.size(), 1);
  EXPECT_EQ(table.rows[0].cell(table.sources.at(0)), "nut");
  EXPECT_EQ(read_tables(path, languages_, {"3", "2"}).at(0).targets.at(0), 1);
}

}  // namespace
}  // namespace termwise
