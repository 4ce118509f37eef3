#include "support.h"
#include "text/accelerator.h"
#include "text/numbers.h"
#include "text/particles.h"
#include "text/sentences.h"
#include "text/tokenizer.h"

namespace termwise {
namespace {

using testing::ElementsAre;

Strings spelled(std::string_view text, const char* language = "en") {
  Strings words;
  for (const Piece& piece : to_pieces(text, tokenize(text, Language(language))))
    words.push_back(piece.spelled());
  return words;
}

Strings protected_in(std::string_view text) {
  Strings spans;
  for (const Token& token : tokenize(text, Language("en"))) {
    if (is_protected(token.kind)) spans.emplace_back(token.in(text));
  }
  return spans;
}

Strings first_words(std::string_view text, const char* code) {
  const Language language(code);
  const std::vector<Token> tokens = tokenize(text, language);
  const std::vector<bool> starts = find_sentence_starts(text, tokens, language);
  Strings words;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (starts[i]) words.emplace_back(tokens[i].in(text));
  }
  return words;
}

TEST(Tokenizer, PunctuationCarriesTheSpacing) {
  EXPECT_THAT(spelled(R"(("Don't") e-mail.)"),
              ElementsAre("(￭", "\"￭", "Don", "￭'￭", "t", "￭\"", "￭)", "e", "￭-￭", "mail", "￭."));
  EXPECT_THAT(spelled("file.The os.Open"), ElementsAre("file", "￭.￭", "The", "os.Open"));
  EXPECT_THAT(spelled("3万个...", "zh"), ElementsAre("3￭", "万", "个", "￭..."));
  EXPECT_THAT(spelled("请打开文件。", "zh"), ElementsAre("请", "打开", "文件", "。"));
}

TEST(Tokenizer, IsReversible) {
  const Strings parts = {"a",   "Bär",  "12",   "3.5", ",",    ".",   "\"", "(",   ")",   "-",
                         "'",   "文件", "打开", "。",  "배관", "을",  "%s", "<b>", "{x}", "📦",
                         "|||", "￭",    "▁",    "⟦",   "\\n",  "ไทย", " ",  " ",   " ",   " "};
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text = "x";
    for (int i = 0; i < 8; ++i) {
      if (const std::string& part = parts[draw_below(random, parts.size())];
          part != " " || !text.ends_with(' '))
        text += part;
    }
    text += 'y';
    const std::vector<Piece> pieces = to_pieces(text, tokenize(text, Language(trial % 2 == 0 ? "en" : "ko")));
    std::string joined = pieces[0].text;
    for (size_t i = 1; i < pieces.size(); ++i)
      joined += (space_between(pieces[i - 1], pieces[i]) ? " " : "") + pieces[i].text;
    ASSERT_EQ(joined, text);
  }
}

TEST(ProtectedSpans, AreFoundWhole) {
  for (const char* span : {"%2$s",
                           "%-5.2f",
                           "%(name)s",
                           "%1",
                           "%PRODUCTNAME",
                           "{count}",
                           "{0:>4}",
                           "{{user.name}}",
                           "${HOME}",
                           "$PATH",
                           "<a href=\"x?a=1&amp;b=2\">",
                           "</b>",
                           "<br />",
                           "&amp;",
                           "\\n",
                           "https://example.org/a_(b)?c=1#d",
                           "www.example.org",
                           "a.b@example.org",
                           "NL0044477700",
                           "snake_case",
                           "sources.list",
                           "/etc/apt/sources.list",
                           "C:\\Temp\\a.txt",
                           "--force",
                           "1,000.5",
                           "12:30",
                           "-5",
                           "2024-01-02",
                           "10–20",
                           "👩🏽‍🔧",
                           "🇩🇪",
                           "|||",
                           "[X,1]",
                           "AT&T"}) {
    EXPECT_THAT(protected_in(std::string("See ") + span + ", then."), ElementsAre(span));
  }
  EXPECT_THAT(protected_in("(https://example.org/x). and/or e.g. a < b, x - y"),
              ElementsAre("https://example.org/x"));
  EXPECT_THAT(protected_in("<name of the file> <input disabled id=a>"), ElementsAre("<input disabled id=a>"));
  EXPECT_THAT(protected_in("50% of the 2nd"), ElementsAre("50", "2"));
}

TEST(Sentences, EndWhereAReaderWouldEndThem) {
  EXPECT_THAT(first_words("Open tab 11. Ask Mr. Lee! Why? See a.b.c now", "en"),
              ElementsAre("Open", "Ask", "Why", "See"));
  EXPECT_THAT(first_words("Am 3. Mai kam z. B. Post. Gut\tSo", "de"), ElementsAre("Am", "Gut", "So"));
  EXPECT_THAT(first_words("打开文件。关闭文件。", "zh"), ElementsAre("打开", "关闭"));
}

TEST(Numbers, KeepTheirValue) {
  const NumberWriter english({Language("en"), Language("de")});
  EXPECT_THAT(english.spellings("1,500.25"), ElementsAre("1.500,25"));
  EXPECT_THAT(english.spellings("1.500"), ElementsAre("1,500"));
  EXPECT_THAT(english.spellings("3.5"), ElementsAre("3.5", "3,5"));
  EXPECT_THAT(english.spellings("-1,000–2,000"), ElementsAre("-1.000–2.000"));
  EXPECT_THAT(english.spellings("1,2,3"), ElementsAre("1,2,3"));
  const NumberWriter german({Language("de"), Language("en")});
  EXPECT_THAT(german.spellings("3,5"), ElementsAre("3.5"));
  EXPECT_THAT(german.spellings("192.168.100.200"), ElementsAre("192.168.100.200"));
  const NumberWriter korean({Language("ko"), Language("en")});
  EXPECT_EQ(korean.with_unit("3", "만"), "30,000");
  EXPECT_EQ(korean.with_unit("0.25", "억"), "25,000,000");
  EXPECT_EQ(korean.with_unit("5", "월"), "May");
  EXPECT_EQ(korean.with_unit("2-3", "만"), "20,000-30,000");
  EXPECT_EQ(korean.with_unit("-3", "만"), "-30,000");
  EXPECT_EQ(korean.with_unit("1–3", "월"), "January–March");
  EXPECT_EQ(korean.with_unit("13", "월"), std::nullopt);
}

TEST(Numbers, TimesAndDatesMayBeRestyledOnlyInTheirContext) {
  const NumberWriter english({Language("en"), Language("de")});
  EXPECT_THAT(english.variants("9.15", " p.m. today"), ElementsAre("9:15", "9.15", "21:15", "21.15"));
  EXPECT_THAT(english.variants("4", "PM"), testing::Contains("16"));
  EXPECT_THAT(english.variants("5-7", " pm"), testing::Contains("17–19"));
  EXPECT_THAT(english.variants("11:30", " a.m."), ElementsAre("11:30", "11.30"));
  EXPECT_THAT(english.variants("31/10/2013", ""), ElementsAre("31.10.2013"));
  EXPECT_THAT(english.variants("4", " pmol"), ElementsAre());
  EXPECT_THAT(english.variants("9.15", " euros"), ElementsAre());
  const NumberWriter german({Language("de"), Language("en")});
  EXPECT_THAT(german.variants("16", " Uhr"), testing::Contains("4"));
  EXPECT_THAT(german.variants("16", " Uhren"), ElementsAre());
}

TEST(Particles, AgreeWithTheLastSound) {
  const Language korean("ko");
  const auto joined = [&](const std::string& word, std::string rest) {
    const auto [size, particle] = agreeing_particle(word, rest, korean);
    return word + rest.replace(0, size, particle);
  };
  EXPECT_EQ(joined("여과기", "을 엽니다"), "여과기를 엽니다");
  EXPECT_EQ(joined("배관", "를"), "배관을");
  EXPECT_EQ(joined("케이블", "으로"), "케이블로");
  EXPECT_EQ(joined("배관", "로는"), "배관으로는");
  EXPECT_EQ(joined("URL", "가"), "URL이");
  EXPECT_EQ(joined("배관", "였습니다"), "배관이었습니다");
  EXPECT_EQ(joined("여과기", "을(를) 엽니다"), "여과기를 엽니다");
  EXPECT_EQ(joined("배관", "(으)로"), "배관으로");
  EXPECT_EQ(joined("여과기", "이미지"), "여과기이미지");
  EXPECT_EQ(joined("여과기", "이고"), "여과기이고");
}

TEST(Accelerators, MoveToTheTranslation) {
  const auto moved = [](std::string source, std::string target) {
    if (const auto accelerator = take_accelerator(source)) put_accelerator(target, *accelerator);
    return source + '|' + target;
  };
  EXPECT_EQ(moved("&File", "Datei"), "File|&Datei");
  EXPECT_EQ(moved("Save &As", "Datei ablegen"), "Save As|Datei &ablegen");
  EXPECT_EQ(moved("_Open %s", "%s öffnen"), "Open %s|%s _öffnen");
  EXPECT_EQ(moved("&File...", "文件..."), "File...|文件(&F)...");
  EXPECT_EQ(moved("文件(&F)", "File"), "文件|&File");
  EXPECT_EQ(moved("R&D & my_name &amp; Barnes&Noble", "x"), "R&D & my_name &amp; Barnes&Noble|x");
}

TEST(Language, ReadsCodesAsPeopleWriteThem) {
  EXPECT_EQ(Language("EN-us").code(), "en");
  EXPECT_FALSE(Language("zh_Hans").uses_spaces());
  EXPECT_TRUE(Language("ko").uses_spaces());
  EXPECT_THROW(Language("German"), UsageError);
}

TEST(Language, EveryTableIsItsOwnInverse) {
  for (const auto& [code, word] : {std::pair("en", "battery"),
                                   {"de", "bremsbelag"},
                                   {"fr", "cheval"},
                                   {"es", "botón"},
                                   {"pt", "botão"},
                                   {"it", "cavo"},
                                   {"nl", "fiets"},
                                   {"sv", "cykel"},
                                   {"ru", "папка"},
                                   {"pl", "plik"}}) {
    const Language language(code);
    EXPECT_FALSE(language.inflections(word).empty()) << code;
    for (const WordForm& form : language.inflections(word)) {
      EXPECT_THAT(language.bases(form.text), testing::Contains(testing::Field(&WordForm::text, word)))
          << form.text;
    }
  }
}

TEST(Text, EndlessRunsAreKeptWhole) {
  const std::string signs(1'000'000, '<');
  EXPECT_TRUE(protected_in("a " + signs + " b") == Strings{signs});
  std::string marks = "x";
  std::string letters;
  for (int i = 0; i < 200'000; ++i) marks += "\u0301\u0323", letters += "e\u0301";
  EXPECT_EQ(to_nfc(marks).size(), marks.size());
  EXPECT_EQ(count_chars(to_nfc(letters)), 200'000);
}

}  // namespace
}  // namespace termwise
