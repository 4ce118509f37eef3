// A whole file as text, and the way back to the form in which it was saved.
#pragma once

#include <string>

#include "base/fail.h"
#include "text/unicode.h"

namespace termwise {

class TextFile {
 public:
  // Where a format names its own encoding; empty if the file does not.
  using FindEncoding = Span (*)(std::string_view text);

  // A byte-order mark wins over `encoding`, and empty is UTF-8. `remedy` ends the message about other bytes.
  TextFile(std::string bytes, std::string name, const std::string& encoding = "",
           std::string_view remedy = "");
  // In the encoding that it declares. The text then declares UTF-8, which can hold any translation.
  static TextFile declaring(std::string bytes, std::string name, FindEncoding find);

  // UTF-8, without a mark. If all lines ended in the same way, they end in a line feed.
  const std::string& text() const { return text_; }
  const std::string& name() const { return name_; }
  // Quickest for offsets near the last one.
  size_t line_of(size_t offset) const;

  template <class... Args>
  [[noreturn]] void fail_at(size_t offset, fmt::format_string<Args...> cause, Args&&... args) const {
    fail("{}:{}: {}", name_, line_of(offset), fmt::format(cause, std::forward<Args>(args)...));
  }

  // Other text with this file's line ends, its mark and the encoding that the mark names.
  std::string saved_alike(std::string text) const;

 private:
  std::string text_;
  std::string name_;
  std::string marked_;
  std::string_view line_end_ = "\n";
  mutable size_t last_offset_ = 0;
  mutable size_t last_line_ = 1;
};

}  // namespace termwise
