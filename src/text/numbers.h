// Writing a number in another language without changing its value.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "text/language.h"

namespace termwise {

class NumberWriter {
 public:
  explicit NumberWriter(const LanguagePair& languages);

  // The right ways to write `number`, the likeliest first. English 1,500.25 is German 1.500,25; 3.5 may stay,
  // as a version, or become 3,5.
  std::vector<std::string> spellings(std::string_view number) const;

  // What else a time, a date or a range may rightly become, given the text that follows it: 5:30 pm may be
  // 17.30, and 31/10/2013 may be 31.10.2013.
  std::vector<std::string> variants(std::string_view number, std::string_view following) const;

  // A number together with the unit that follows it, where the target language has no such unit: 3만 is
  // 30,000 and 5월 is May.
  std::optional<std::string> with_unit(std::string_view number, std::string_view unit) const;

 private:
  struct Separators {
    std::string decimal;
    std::string group;
  };
  struct Digits {
    std::string whole;
    std::string fraction;
    bool grouped = false;
  };

  std::vector<std::string> times(std::string_view number, bool afternoon, bool is_clock) const;
  std::optional<Digits> parse(std::string_view number) const;
  std::string write(const Digits& digits) const;

  Separators from_;
  Separators to_;
  StringMap<int> powers_;
  std::vector<std::string> afternoon_words_;
  std::vector<std::string> clock_words_;
  bool to_twelve_hours_;
  std::string month_unit_;
  std::vector<std::string> months_;
};

}  // namespace termwise
