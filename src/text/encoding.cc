#include "text/encoding.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

namespace termwise {

std::string decode_by_mark(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  int32_t mark = 0;
  const auto size = static_cast<int32_t>(bytes.size());
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size goes with it.
  const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status);
  if (encoding == nullptr || encoding == std::string_view("UTF-8")) return std::string(bytes.substr(mark));
  return icu::UnicodeString(bytes.data() + mark, size - mark, encoding).toUTF8String<std::string>();
}

}  // namespace termwise
