#include "text/language.h"

#include <fmt/ranges.h>
#include <unicode/locid.h>
#include <unicode/uscript.h>

#include <mutex>
#include <span>

#include "base/fail.h"
#include "base/strings.h"
#include "text/unicode.h"

namespace termwise {
namespace {

const std::initializer_list<std::pair<std::string_view, std::string_view>> kTables = {
#include "language_tables.inc"
};

constexpr size_t kShortestStem = 2;
// The parts of a likeness.
constexpr int kSameScript = 8;
constexpr int kSameRegion = 4;
// These may stand beside a language's name in a heading.
constexpr std::string_view kWordsForTerm =
    "term terms word words text string entry source target translation";

// Bogus unless `tag` is a well-formed code.
icu::Locale parse_tag(std::string_view tag) {
  std::string hyphenated(tag);
  std::ranges::replace(hyphenated, '_', '-');
  UErrorCode status = U_ZERO_ERROR;
  icu::Locale locale = icu::Locale::forLanguageTag(hyphenated, status);
  locale.canonicalize(status);
  const size_t letters = std::string_view(locale.getLanguage()).size();
  if (U_FAILURE(status) || letters < 2 || letters > 3) locale.setToBogus();
  return locale;
}

std::string display_name(const std::string& code, const std::string& in_language) {
  icu::UnicodeString name;
  return icu::Locale(code.c_str()).getDisplayLanguage(in_language.c_str(), name).toUTF8String<std::string>();
}

// Rewrites the last vowel that has a rule "from>to"; of two that end together, the first rule wins.
std::string change_vowel(std::string stem, const std::vector<std::string>& rules, bool undo) {
  for (size_t end = stem.size(); end > 0; --end) {
    for (const std::string& rule : rules) {
      const std::vector<std::string_view> sides = split(rule, ">");
      const std::string_view from = sides[undo ? 1 : 0];
      if (std::string_view(stem).substr(0, end).ends_with(from)) {
        return stem.replace(end - from.size(), from.size(), sides[undo ? 0 : 1]);
      }
    }
  }
  return "";
}

}  // namespace

Language::Language(std::string_view tag) : tag_(tag) {
  const icu::Locale locale = parse_tag(tag);
  if (locale.isBogus())
    fail<UsageError>("\"{}\" is not a language code; use one such as en, de or zh-Hans", tag);
  code_ = locale.getLanguage();
  std::array<UScriptCode, 8> scripts{};
  UErrorCode status = U_ZERO_ERROR;
  if (const int count = uscript_getCode(locale.getName(), scripts.data(), scripts.size(), &status);
      count > 0) {
    scripts_.assign(scripts.begin(), scripts.begin() + count);
    uses_spaces_ = scripts[0] == USCRIPT_HANGUL || uscript_breaksBetweenLetters(scripts[0]) == 0;
  }
  table_ = &table_of(code_);
}

const Language::Table& Language::table_of(const std::string& code) {
  static const Table none;
  static std::vector<std::pair<std::once_flag, Table>> tables(kTables.size());
  for (size_t i = 0; const auto& [name, text] : kTables) {
    auto& [once, table] = tables[i++];
    if (name != code + ".txt") continue;
    std::call_once(once, &Table::read, table, text);
    return table;
  }
  return none;
}

std::optional<Language> Language::parse(std::string_view tag) {
  return parse_tag(tag).isBogus() ? std::nullopt : std::optional(Language(tag));
}

std::string Language::standard_tag() const {
  UErrorCode status = U_ZERO_ERROR;
  return parse_tag(tag_).toLanguageTag<std::string>(status);
}

std::string Language::regional_tag() const {
  icu::Locale locale = parse_tag(tag_);
  UErrorCode status = U_ZERO_ERROR;
  locale.addLikelySubtags(status);
  return *locale.getCountry() == 0 ? code_ : code_ + '-' + locale.getCountry();
}

int Language::likeness(const Language& other) const {
  // Norwegian is written as Bokmål unless Nynorsk is named.
  const auto written = [](const std::string& code) { return code == "no" ? "nb" : code; };
  if (written(code_) != written(other.code_)) return 0;
  std::array locales = {parse_tag(tag_), parse_tag(other.tag_)};
  // Of "zh" and "zh-Hans", the second is surer to be simplified.
  const int precision = (locales[0] == locales[1] ? 1 : 0) + (*locales[1].getScript() != 0 ? 2 : 0);
  UErrorCode status = U_ZERO_ERROR;
  for (icu::Locale& locale : locales) locale.addLikelySubtags(status);
  return 1 +
         (std::string_view(locales[0].getScript()) == locales[1].getScript() ? kSameScript + precision : 0) +
         (std::string_view(locales[0].getCountry()) == locales[1].getCountry() ? kSameRegion : 0);
}

int Language::fit(std::string_view file_code) const {
  const std::optional<Language> other = parse(trim(file_code));
  const int score = other ? likeness(*other) : 0;
  return score > kSameScript || (other && other->standard_tag() == other->code_) ? score : 0;
}

bool Language::has_letter_in(std::string_view text) const {
  UErrorCode status = U_ZERO_ERROR;
  return any_char(text, [&](char32_t c) {
    return contains(scripts_, uscript_getScript(static_cast<UChar32>(c), &status));
  });
}

void Language::Table::read(std::string_view text) {
  for (const std::string_view line : split_any(text, "\n")) {
    if (line.starts_with('#')) continue;
    const std::vector<std::string_view> fields = split_words(line);
    const std::string_view key = fields[0];
    const WordClass word_class = key == "noun"        ? WordClass::kNoun
                                 : key == "verb"      ? WordClass::kVerb
                                 : key == "adjective" ? WordClass::kAdjective
                                                      : WordClass::kUnknown;
    if (word_class == WordClass::kUnknown) {
      std::vector<std::string>& words = lists[key];
      words.insert(words.end(), fields.begin() + 1, fields.end());
      continue;
    }
    for (std::string_view rule : std::span(fields).subspan(1)) {
      const char flag = contains(std::string_view("^~!"), rule[0]) ? rule[0] : ' ';
      if (flag != ' ') rule.remove_prefix(1);
      const std::vector<std::string_view> sides = split(rule, ">");
      for (const std::string_view form : split(sides[1], ",")) {
        endings.push_back({std::string(sides[0]), std::string(form), word_class, flag == '^', flag == '~',
                           flag == '^' || flag == '!'});
      }
    }
  }
}

std::string Language::english_name() const { return display_name(code_, "en"); }

int Language::named_by(std::string_view heading, const Language& other) const {
  const std::string lower = to_lower(heading);
  icu::Locale own = parse_tag(tag_);
  UErrorCode status = U_ZERO_ERROR;
  own.addLikelySubtags(status);
  bool has_name = false;
  int variety = 0;
  // "German (Germany)", "Term [de]" and "German_word" name German too.
  for (const std::string_view part : split_any(lower, "()[]:,")) {
    std::vector<std::string_view> words = split_any(trim(part), " _-");
    std::erase_if(words, [](std::string_view word) { return is_one_of(word, kWordsForTerm); });
    const std::optional<Language> coded = parse(fmt::to_string(fmt::join(words, "-")));
    if (coded && (!contains(trim(part), ' ') || words.size() == 1) && likeness(*coded) > 0)
      return likeness(*coded);
    for (const std::string& reader : {std::string("en"), code_, other.code_}) {
      std::string name = fmt::to_string(fmt::join(words, " "));
      icu::UnicodeString shown;
      const auto take = [&](const icu::UnicodeString& word, int worth) {
        const std::string wanted = to_lower(word.toUTF8String<std::string>());
        if (wanted.empty() || !name.contains(wanted)) return;
        variety = std::max(variety, worth);
        name = std::string(trim(replaced(name, wanted, "")));
      };
      const std::string own_name = replaced(to_lower(display_name(code_, reader)), "-", " ");
      has_name = has_name || name == own_name;
      take(own.getDisplayScript(reader.c_str(), shown).findAndReplace(" Han", ""), kSameScript);
      take(own.getDisplayCountry(reader.c_str(), shown), kSameRegion);
      if (name.size() == 2) take(own.getCountry(), kSameRegion);
      has_name = has_name || name == own_name;
    }
  }
  return has_name ? 2 + variety : 0;
}

bool Language::is_any_named_by(std::string_view heading) {
  const std::string name = to_lower(trim(heading.substr(0, heading.find_first_of("-_("))));
  for (const char* const* code = icu::Locale::getISOLanguages(); *code != nullptr; ++code) {
    if (std::string_view(*code).size() == 2 && (name == *code || name == to_lower(display_name(*code, "en"))))
      return true;
  }
  return false;
}

const std::vector<std::string>& Language::list(std::string_view key) const {
  static const std::vector<std::string> none;
  const auto found = table_->lists.find(key);
  return found == table_->lists.end() ? none : found->second;
}

bool Language::lists(std::string_view key, std::string_view word) const { return contains(list(key), word); }

std::vector<WordForm> Language::rewrite(std::string_view word, bool to_base) const {
  std::vector<WordForm> forms;
  for (const Ending& ending : table_->endings) {
    const std::string& from = to_base ? ending.form : ending.base;
    // The last byte rules out most endings, without a call.
    if (word.size() < from.size() || (!from.empty() && word.back() != from.back()) || !word.ends_with(from))
      continue;
    std::string stem(word.substr(0, word.size() - from.size()));
    if (ending.whole_word ? !stem.empty() : count_chars(stem) < kShortestStem) continue;
    if (ending.changes_vowel) stem = change_vowel(stem, list("vowel-change"), to_base);
    if (ending.changes_vowel && stem.empty()) continue;
    stem += to_base ? ending.base : ending.form;
    if (!lists("uninflected", to_base ? word : stem))
      forms.push_back({stem, ending.word_class, ending.certain});
  }
  return forms;
}

std::vector<WordForm> Language::inflections(std::string_view base) const { return rewrite(base, false); }
std::vector<WordForm> Language::bases(std::string_view form) const { return rewrite(form, true); }

void check_same_languages(std::string_view name, const LanguagePair& languages, std::string_view other_name,
                          const LanguagePair& other) {
  if (languages.source.code() == other.source.code() && languages.target.code() == other.target.code())
    return;
  fail<UsageError>("the {} is from {} to {}, but the {} is from {} to {}", name, languages.source.tag(),
                   languages.target.tag(), other_name, other.source.tag(), other.target.tag());
}

}  // namespace termwise
