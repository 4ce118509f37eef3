#include "text/plurals.h"

#include <unicode/plurrule.h>

#include "text/icu.h"

namespace termwise {

std::vector<std::string> plural_categories(const Language& language) {
  // A server asks for the same language with every request.
  thread_local std::pair<std::string, std::vector<std::string>> last;
  if (last.first == language.tag()) return last.second;
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::PluralRules> rules(
      icu::PluralRules::forLocale(icu::Locale::forLanguageTag(language.standard_tag(), status), status));
  check_icu(status);
  std::vector<std::string> categories(kPluralCounts);
  for (size_t count = 0; count < kPluralCounts; ++count)
    rules->select(static_cast<int32_t>(count)).toUTF8String(categories[count]);
  last = {language.tag(), categories};
  return categories;
}

std::optional<size_t> sample_count(const std::vector<std::string>& categories, std::string_view category) {
  if (categories[1] == category && categories[5] != category) return 1;
  for (size_t i = 0; i < categories.size(); ++i) {
    if (const size_t count = (i + 3) % categories.size(); categories[count] == category) return count;
  }
  return std::nullopt;
}

}  // namespace termwise
