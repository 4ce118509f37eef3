// The plural categories of a language, from CLDR.
#pragma once

#include "text/language.h"

namespace termwise {

// Enough to meet every category that everyday counts fall in.
constexpr size_t kPluralCounts = 200;

// "one", "few", "other" and so on, for each count from 0.
std::vector<std::string> plural_categories(const Language& language);

// A typical count for a category; nothing if the language lacks it, or has it only for fractions or millions.
std::optional<size_t> sample_count(const std::vector<std::string>& categories, std::string_view category);

}  // namespace termwise
