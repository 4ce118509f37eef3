// Thin help for calling ICU on UTF-8. Only for this folder's source files.
#pragma once

#include <unicode/brkiter.h>
#include <unicode/utext.h>

#include <string_view>

#include "base/fail.h"

namespace termwise {

inline void check_icu(UErrorCode status) {
  if (U_FAILURE(status)) fail("Unicode library: {}", u_errorName(status));
}

// Shows a string to ICU without copying it. Offsets are in bytes.
class Utf8Text {
 public:
  explicit Utf8Text(std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    utext_openUTF8(&text_, text.data(), static_cast<int64_t>(text.size()), &status);
    check_icu(status);
  }
  Utf8Text(const Utf8Text&) = delete;
  Utf8Text& operator=(const Utf8Text&) = delete;
  ~Utf8Text() { utext_close(&text_); }

  UText* get() { return &text_; }

 private:
  UText text_ = UTEXT_INITIALIZER;
};

// Calls visit(offset) at each boundary after the start of `text`, the end included.
template <class Visit>
void for_each_boundary(icu::BreakIterator& breaks, std::string_view text, const Visit& visit) {
  Utf8Text utf8(text);
  UErrorCode status = U_ZERO_ERROR;
  breaks.setText(utf8.get(), status);
  check_icu(status);
  for (int32_t end = 0; (end = breaks.next()) != icu::BreakIterator::DONE;) visit(static_cast<size_t>(end));
}

}  // namespace termwise
