#include "text/numbers.h"

#include <fmt/ranges.h>
#include <unicode/dcfmtsym.h>
#include <unicode/dtfmtsym.h>

#include <span>

#include "base/strings.h"
#include "text/icu.h"
#include "text/unicode.h"

namespace termwise {
namespace {

constexpr size_t kLongestNumber = 200;
constexpr size_t kLongestClockWord = 12;

bool all_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_ascii_digit); }

// A range or a date, divided at a mark. A sign has an empty part before it.
struct Divided {
  std::string_view first;
  std::string_view mark;
  std::string_view rest;
};

std::optional<Divided> divide(std::string_view number) {
  for (const std::string_view mark : {"-", "–", "/"}) {
    const size_t at = number.find(mark);
    if (at != std::string_view::npos)
      return Divided{number.substr(0, at), mark, number.substr(at + mark.size())};
  }
  return std::nullopt;
}

}  // namespace

NumberWriter::NumberWriter(const LanguagePair& languages)
    : afternoon_words_(languages.source.list("afternoon")),
      clock_words_(languages.source.list("clock")),
      to_twelve_hours_(languages.target.has("afternoon")) {
  UErrorCode status = U_ZERO_ERROR;
  const auto separators = [&](const Language& language) {
    icu::Locale locale = icu::Locale::createCanonical(language.tag().c_str());
    locale.setKeywordValue("numbers", "latn", status);
    using Symbols = icu::DecimalFormatSymbols;
    const Symbols symbols(locale, status);
    return Separators{symbols.getSymbol(Symbols::kDecimalSeparatorSymbol).toUTF8String<std::string>(),
                      symbols.getSymbol(Symbols::kGroupingSeparatorSymbol).toUTF8String<std::string>()};
  };
  from_ = separators(languages.source);
  to_ = separators(languages.target);
  if (languages.source.has("month") && !languages.target.has("month")) {
    for (const std::string& entry : languages.source.list("multipliers")) {
      const std::vector<std::string_view> sides = split(entry, "=");
      powers_[sides[0]] = parse_number<int>(sides[1]).value_or(0);
    }
    month_unit_ = languages.source.list("month")[0];
    const icu::DateFormatSymbols dates(icu::Locale(languages.target.code().c_str()), status);
    int32_t count = 0;
    const icu::UnicodeString* names = dates.getMonths(count);
    for (const icu::UnicodeString& name : std::span(names, count))
      months_.push_back(name.toUTF8String<std::string>());
  }
  check_icu(status);
}

std::optional<NumberWriter::Digits> NumberWriter::parse(std::string_view number) const {
  const std::vector<std::string_view> sides = split(number, from_.decimal);
  if (sides.size() > 2 || (sides.size() == 2 && !all_digits(sides[1]))) return std::nullopt;
  const std::vector<std::string_view> groups = split(sides[0], from_.group);
  Digits digits{"", std::string(sides.size() == 2 ? sides[1] : ""), groups.size() > 1};
  for (const std::string_view group : groups) {
    const bool fits = digits.whole.empty() ? !digits.grouped || (group.size() <= 3 && !group.starts_with('0'))
                                           : group.size() == 3;
    if (!fits || !all_digits(group)) return std::nullopt;
    digits.whole += group;
  }
  return digits;
}

std::string NumberWriter::write(const Digits& digits) const {
  std::string text;
  for (size_t i = 0; i < digits.whole.size(); ++i) {
    if (digits.grouped && i > 0 && (digits.whole.size() - i) % 3 == 0) text += to_.group;
    text += digits.whole[i];
  }
  return digits.fraction.empty() ? text : text + to_.decimal + digits.fraction;
}

std::vector<std::string> NumberWriter::spellings(std::string_view number) const {
  if (number.size() > kLongestNumber) return {std::string(number)};
  if (const auto range = divide(number)) {
    return {spellings(range->first)[0].append(range->mark) + spellings(range->rest)[0]};
  }
  const std::optional<Digits> digits = parse(number);
  // Four groups between dots are more often a network address than billions.
  if (!digits || std::ranges::count(number, '.') == 3) return {std::string(number)};
  std::string local = write(*digits);
  // Left as it is, a grouped number or one with three decimals would be read as another value.
  const bool may_stay =
      local != number && !digits->grouped && from_.decimal == "." && digits->fraction.size() != 3;
  if (may_stay) return {std::string(number), local};
  return {local};
}

// The ways to write a time of day; none if `number` is not one.
std::vector<std::string> NumberWriter::times(std::string_view number, bool afternoon, bool is_clock) const {
  const size_t mark = std::min(number.find_first_of(":."), number.size());
  const std::string_view minutes = number.substr(std::min(mark + 1, number.size()));
  const int hour = parse_number<int>(number.substr(0, mark)).value_or(-1);
  if (hour < 0 || hour > 24 || (mark < number.size() && (minutes.size() != 2 || !all_digits(minutes))) ||
      (!afternoon && !is_clock && !number.contains(':')))
    return {};
  std::vector<int> hours = {hour};
  if (afternoon && hour < 12) hours.push_back(hour + 12);
  if (to_twelve_hours_ && hour > 12) hours.push_back(hour - 12);
  std::vector<std::string> result;
  for (const int written : hours) {
    for (const char separator : {':', '.'})
      result.push_back(fmt::format("{}{}{}", written, separator, minutes.empty() ? "00" : minutes));
    if (minutes.empty() || minutes == "00") result.push_back(std::to_string(written));
  }
  return result;
}

std::vector<std::string> NumberWriter::variants(std::string_view number, std::string_view following) const {
  if (number.size() > kLongestNumber) return {};
  const std::string next = to_lower(trim(first_chars(following, kLongestClockWord)));
  const auto starts_next = [&](const std::string& word) {
    const char32_t after = first_char(std::string_view(next).substr(std::min(word.size(), next.size())));
    return next.starts_with(word) && (!is_ascii(word) || !is_letter(after));
  };
  const bool afternoon = std::ranges::any_of(afternoon_words_, starts_next);
  const bool is_clock = std::ranges::any_of(clock_words_, starts_next);
  const auto range = divide(number);
  if (!range) return times(number, afternoon, is_clock);
  if (range->first.empty()) return {};
  if (const std::vector<std::string_view> parts = split(number, "/"); parts.size() > 1)
    return parts.size() == 3 ? std::vector{fmt::to_string(fmt::join(parts, "."))}
                             : std::vector<std::string>();
  const auto ends = [&](std::string_view end) {
    std::vector<std::string> all = times(end, afternoon, is_clock);
    return all.empty() ? std::vector{spellings(end)[0]} : all;
  };
  std::vector<std::string> result;
  for (const std::string& first : ends(range->first)) {
    for (const std::string& rest : ends(range->rest)) {
      for (const char* mark : {"-", "–"}) result.push_back(fmt::format("{}{}{}", first, mark, rest));
    }
  }
  return result;
}

std::optional<std::string> NumberWriter::with_unit(std::string_view number, std::string_view unit) const {
  if (number.size() > kLongestNumber) return std::nullopt;
  // The unit belongs to both ends of a range, but not to both parts of a fraction.
  if (const auto range = divide(number); range && range->mark != "/") {
    const auto first = range->first.empty() ? std::optional(std::string()) : with_unit(range->first, unit);
    const auto rest = with_unit(range->rest, unit);
    return first && rest ? std::optional(*first + std::string(range->mark) + *rest) : std::nullopt;
  }
  if (unit == month_unit_) {
    const size_t month = parse_number<size_t>(number).value_or(0);
    if (month >= 1 && month <= months_.size()) return months_[month - 1];
  }
  const auto power = powers_.find(unit);
  std::optional<Digits> digits = parse(number);
  if (power == powers_.end() || !digits) return std::nullopt;
  const auto zeros = static_cast<size_t>(power->second);
  digits->fraction.resize(std::max(digits->fraction.size(), zeros), '0');
  digits->whole += digits->fraction.substr(0, zeros);
  digits->fraction.erase(0, zeros);
  digits->whole.erase(0, std::min(digits->whole.find_first_not_of('0'), digits->whole.size() - 1));
  digits->grouped = true;
  return write(*digits);
}

}  // namespace termwise
