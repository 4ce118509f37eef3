#include <fmt/ranges.h>

#include <map>
#include <set>

#include "base/files.h"
#include "formats/table.h"
#include "korean/analyser.h"
#include "mining/code_words.h"
#include "mining/miner.h"
#include "mining/phrase_table.h"
#include "mining/phrases.h"
#include "mining/sheet.h"
#include "support.h"

namespace termwise::mining {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

// Invented words in two languages that have no table. A source word has one translation, except that the
// first has two.
std::vector<SegmentPair> cipher(size_t size) {
  Random random(5);
  std::vector<SegmentPair> pairs(size);
  for (SegmentPair& pair : pairs) {
    Strings source;
    Strings target;
    for (size_t length = 2 + draw_below(random, 5); source.size() < length;) {
      const auto letter = static_cast<char>('a' + draw_below(random, 20));
      source.push_back(fmt::format("from{}", letter));
      target.push_back(letter == 'a' && draw_below(random, 3) == 0 ? "rival" : fmt::format("into{}", letter));
    }
    if (draw_below(random, 4) == 0) std::swap(target[0], target[1]);
    pair = {fmt::format("{}", fmt::join(source, " ")), fmt::format("{}", fmt::join(target, " "))};
  }
  return pairs;
}

LanguagePair languages_of(std::string_view from, std::string_view to) {
  return {korean::analysed(Language(from)), korean::analysed(Language(to))};
}

// The names that a language's tagger finds by itself.
Strings names_in(std::string_view code, const Strings& lines) {
  std::vector<SegmentPair> pairs;
  for (const std::string& line : lines) pairs.push_back({line, "无"});
  const LanguagePair languages = languages_of(code, "ja");
  const AlignedCorpus aligned(pairs, languages);
  Strings names;
  for (const Name& name : list_names(TaggedCorpus(aligned, languages))) names.push_back(name.text);
  return names;
}

TEST(Phrases, ProjectionIsTheTightestConsistentRange) {
  constexpr size_t kLength = 6;
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    align::Links links(draw_below(random, 7));
    for (align::Link& link : links)
      link = {static_cast<uint16_t>(draw_below(random, kLength)),
              static_cast<uint16_t>(draw_below(random, kLength))};
    const size_t begin = draw_below(random, kLength);
    const Range source = range_of(begin, begin + 1 + draw_below(random, kLength - begin));
    std::optional<Range> tightest;
    for (size_t i = 0; i < kLength; ++i) {
      for (size_t j = i + 1; j <= kLength; ++j) {
        size_t inside = 0;
        size_t crossing = 0;
        for (const align::Link link : links) {
          const int ends = (link.source >= source.begin && link.source < source.end) +
                           (link.target >= i && link.target < j);
          inside += ends == 2;
          crossing += ends == 1;
        }
        if (inside > 0 && crossing == 0 && (!tightest || j - i < tightest->size())) tightest = range_of(i, j);
      }
    }
    EXPECT_EQ(project(links, source), tightest);
  }
}

TEST(Phrases, TermLikeOnesTranslateEachOtherAndAvoidProtectedTokens) {
  std::vector<SegmentPair> pairs = cipher(300);
  pairs.push_back({"fromb fromc %s fromd .", "intob intoc %s intod ."});
  const AlignedCorpus corpus(pairs, languages_of("qaa", "qab"));
  Strings found;
  for (const auto& [source, target] : term_like_phrases(corpus, 300))
    found.push_back(fmt::format("{}={}", source.in(pairs[300].source), target.in(pairs[300].target)));
  EXPECT_THAT(found, ElementsAre("fromb=intob", "fromb fromc=intob intoc", "fromc=intoc", "fromd=intod"));
}

TEST(AlignedCorpus, KeepsThePlaceOfEmptyAndOverLongPairs) {
  std::vector<SegmentPair> pairs = cipher(100);
  pairs[3].source = fmt::format("{}", fmt::join(Strings(kLongestAlignedPair + 1, "fromb"), " "));
  pairs[5].target.clear();
  const AlignedCorpus corpus(pairs, languages_of("qaa", "qab"));
  ASSERT_EQ(corpus.size(), pairs.size());
  for (size_t pair = 0; pair < pairs.size(); ++pair)
    EXPECT_EQ(corpus.links(pair).empty(), pair == 3 || pair == 5);
}

TEST(PhraseTable, ProbabilitiesSumToOneInBothDirections) {
  const std::vector<SegmentPair> pairs = cipher(200);
  const LanguagePair languages = languages_of("qaa", "qab");
  const AlignedCorpus corpus(pairs, languages);
  const Lemmas targets(corpus.target(), languages.target);
  const PhraseTable table(corpus, languages, Lemmas(corpus.source(), languages.source), targets, 1);
  std::map<std::string_view, double> backward;
  for (size_t phrase = 0; phrase < table.size(); ++phrase) {
    const std::vector<Translation> translations = table.translations(phrase);
    double forward = 0;
    for (const Translation& translation : translations) {
      forward += translation.forward;
      const Occurrence& first = translation.occurrences[0];
      backward[corpus.target().text(first.pair, first.target)] += translation.backward;
    }
    EXPECT_NEAR(forward, translations.empty() ? 0 : 1, 1e-9);
  }
  ASSERT_GT(backward.size(), 100);
  for (const auto& [target, sum] : backward) EXPECT_NEAR(sum, 1, 1e-9) << target;
}

TEST(Miner, RecoversACipherWithTheConsistencyThatCountingGives) {
  const std::vector<SegmentPair> pairs = cipher(600);
  const LanguagePair languages = languages_of("qaa", "qab");
  const AlignedCorpus corpus(pairs, languages);
  const std::vector<MinedTerm> terms = mine(corpus, languages, {.min_count = 20, .min_consistency = 0.5});
  ASSERT_EQ(terms.size(), 20);
  EXPECT_TRUE(std::ranges::is_sorted(terms, std::greater(), &MinedTerm::score));
  for (const MinedTerm& term : terms) {
    EXPECT_EQ(term.target, "into" + term.source.substr(4));
    double held = 0;
    double followed = 0;
    for (const SegmentPair& pair : pairs) {
      if (!contains(split_words(pair.source), term.source)) continue;
      ++held;
      followed += contains(split_words(pair.target), term.target);
    }
    EXPECT_DOUBLE_EQ(term.consistency, followed / held);
    EXPECT_TRUE(contains(split_words(pairs[term.example].target), term.target));
  }
  EXPECT_EQ(terms.back().source, "froma");
  EXPECT_EQ(mine(corpus, languages, {.min_count = 20, .min_consistency = 0.9}).size(), 19);
}

TEST(Miner, NeverPairsANameWithAFunctionWord) {
  // The translations leave the city out, so only "in" is left to link it to.
  std::vector<SegmentPair> pairs;
  for (const auto& [source, target] :
       {std::pair("工厂", "factory"), {"银行", "bank"}, {"学校", "school"}, {"医院", "hospital"}}) {
    pairs.push_back({fmt::format("华盛顿{}", source), fmt::format("in {}", target)});
    pairs.push_back({fmt::format("伦敦{}", source), fmt::format("London {}", target)});
    pairs.push_back({source, target});
  }
  const LanguagePair languages = languages_of("zh", "en");
  const std::vector<MinedTerm> terms =
      mine(AlignedCorpus(pairs, languages), languages, {.kinds = MinedKinds::kEntities});
  ASSERT_EQ(terms.size(), 1);
  EXPECT_EQ(terms[0].source + "=" + terms[0].target, "伦敦=London");
}

TEST(Lemmas, JoinCaseNumberAndSpacingButNotLookAlikes) {
  const std::vector<SegmentPair> pairs = {{"file system", "x"}, {"File-Systems", "x"}, {"filesystem", "x"},
                                          {"axis", "x"},        {"axi", "x"},          {"systems", "x"},
                                          {"system file", "x"}};
  const LanguagePair languages = languages_of("en", "de");
  const AlignedCorpus corpus(pairs, languages);
  const Lemmas lemmas(corpus.source(), languages.source);
  std::vector<PhraseKey> keys;
  for (size_t pair = 0; pair < pairs.size(); ++pair)
    keys.push_back(lemmas.key(pair, range_of(0, corpus.source().length(pair))));
  EXPECT_EQ(std::ranges::count(keys, keys[0]), 3);
  EXPECT_EQ(std::set(keys.begin(), keys.end()).size(), 5);
}

TEST(Taggers, FindEnglishNamesAndNotOtherCapitals) {
  EXPECT_THAT(names_in("en", {"Yesterday President Ada Zorblat flew to Paris on Monday.",
                              "Open the Save As dialog.", "She left the White House.",
                              "He entered the White House.", "Call makeLogRecord with an API.",
                              "The Estonian team studies at the University of Zurich.", "Getting Started"}),
              UnorderedElementsAre("Ada Zorblat", "Paris", "White House", "University of Zurich"));
}

TEST(Taggers, FindChineseAndKoreanNames) {
  EXPECT_THAT(names_in("zh", {"约翰·史密斯在华盛顿使用 Debian 的文件。"}),
              UnorderedElementsAre("约翰·史密斯", "华盛顿", "Debian"));
  EXPECT_THAT(names_in("ko", {"서울에서 Debian을 설치하고 프랑스로 갑니다."}),
              UnorderedElementsAre("서울", "Debian", "프랑스"));
}

TEST(Taggers, TheTranslationCompletesNamesAndRejectsCommonWords) {
  std::vector<SegmentPair> pairs;
  for (const auto& [source, target] : {std::pair("工厂", "factory"), {"银行", "bank"}, {"学校", "school"}}) {
    pairs.push_back({fmt::format("Hewlett-Packard {}", source), fmt::format("Hewlett-Packard {}", target)});
    // jieba lists 令牌 as a name.
    pairs.push_back({fmt::format("{}令牌", source), fmt::format("{} token", target)});
    pairs.push_back({source, target});
  }
  const LanguagePair languages = languages_of("zh", "en");
  const AlignedCorpus aligned(pairs, languages);
  const std::vector<Name> names = list_names(TaggedCorpus(aligned, languages));
  ASSERT_EQ(names.size(), 1);
  EXPECT_EQ(names[0].text, "Hewlett-Packard");
}

TEST(CodeWords, AreToldFromNames) {
  const Dictionary& english = *Dictionary::of(Language("en"));
  for (const char* word : {"os.path", "makeLogRecord", "QuerySet", "COUNTIFS"})
    EXPECT_TRUE(is_code_word(word, english)) << word;
  for (const char* word : {"PostgreSQL", "LibreOffice", "iPhone", "NATO", "U.S", "McCain", "Akku", "文件"})
    EXPECT_FALSE(is_code_word(word, english)) << word;
}

TEST(Sheet, ReadsBackWhateverCannotBeAFormula) {
  const ScratchFolder folder;
  const Strings pieces = {"a", "文", "\"", "\"\"", ",", ";", "'", "b c"};
  for (const char* name : {"terms.csv", "terms.tsv"}) {
    Random random(2);
    std::vector<Strings> rows(100, Strings(3));
    Sheet sheet(folder.path() / name);
    sheet.add_row({"en", "de", "example"});
    for (Strings& row : rows) {
      for (int i = 0; i < 12; ++i) row[i % 3] += pieces[draw_below(random, pieces.size())];
      sheet.add_row(row);
    }
    sheet.add_row({"=1+1", "a\tb\nc", "x; @y"});
    sheet.commit();
    rows.push_back({"'=1+1", "a b c", "x; '@y"});
    const Table table = read_tables(folder.path() / name, languages_of("en", "de")).at(0);
    ASSERT_EQ(table.rows.size(), rows.size());
    for (size_t i = 0; i < rows.size(); ++i) EXPECT_EQ(table.rows[i].cells, rows[i]);
  }
}

}  // namespace
}  // namespace termwise::mining
