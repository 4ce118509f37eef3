#include "text/encoding.h"

#include <unicode/ucnv.h>

#include <vector>

#include "text/icu.h"

namespace termwise {
namespace {

// Null for an unknown name.
icu::LocalUConverterPointer open_converter(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(name.c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  return converter;
}

}  // namespace

std::string marked_encoding(std::string_view bytes) {
  const std::string start(bytes.substr(0, 4));
  UErrorCode status = U_ZERO_ERROR;
  const char* name = ucnv_detectUnicodeSignature(start.data(), std::ssize(start), nullptr, &status);
  return name != nullptr && std::string_view(name).starts_with("UTF-") ? name : "";
}

bool is_encoding(const std::string& name) { return !name.empty() && open_converter(name).isValid() != 0; }

Recoded recode(std::string_view bytes, const std::string& from, const std::string& to) {
  Recoded result;
  std::vector<char> block(1 << 16);
  std::vector<char16_t> pivot(1 << 12);
  char16_t* pivot_read = pivot.data();
  char16_t* pivot_written = pivot.data();
  const auto reader = open_converter(from);
  const auto writer = open_converter(to);
  UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
  for (const char* at = bytes.begin(); status == U_BUFFER_OVERFLOW_ERROR;) {
    status = U_ZERO_ERROR;
    char* end = block.data();
    ucnv_convertEx(writer.getAlias(), reader.getAlias(), &end, end + block.size(), &at, bytes.end(),
                   pivot.data(), &pivot_read, &pivot_written, pivot.data() + pivot.size(), 0, 1, &status);
    result.bytes.append(block.data(), end);
  }
  result.complete = U_SUCCESS(status) != 0;
  return result;
}

}  // namespace termwise
