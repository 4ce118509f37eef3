// Reading text a line at a time, from a plain or compressed file or from standard input.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"

struct archive;

namespace termwise {

constexpr size_t kLongestLine = size_t{16} << 20;

// The bytes of a file, decompressed if it is gzip, bzip2, xz or zstd. "-" is standard input, as it comes.
class ByteReader {
 public:
  explicit ByteReader(const Path& path);

  // Appends some bytes; false at the end.
  bool read_into(std::string& buffer);
  // All the rest. Throws if that is more than `limit` bytes.
  std::string read_all(size_t limit);
  // Whether read_into() would return at once.
  bool ready() const;
  const std::string& name() const { return file_.name(); }

 private:
  [[noreturn]] void fail_to_read() const;

  File file_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

// Only a line feed ends a line, and a carriage return before it stays. A byte-order mark is dropped. Lines
// that are not UTF-8 or are longer than kLongestLine are refused.
class LineReader {
 public:
  explicit LineReader(const Path& path) : bytes_(path) {}

  // The view lasts until the next call.
  std::optional<std::string_view> next();
  // At most `count` lines, but without waiting for more once there is one. Empty at the end.
  std::vector<std::string> next_batch(size_t count);

  const std::string& name() const { return bytes_.name(); }
  size_t line_number() const { return line_number_; }
  // "FILE:LINE" of the last line read.
  std::string place() const;

 private:
  ByteReader bytes_;
  std::string buffer_;
  size_t begin_ = 0;
  size_t line_number_ = 0;
};

std::vector<std::string> read_lines(const Path& path);

// In lower case, and of what a compressed file holds: ".tmx" for "Memory.TMX.gz".
std::string extension_of(const Path& path);

// Throws unless `line` is text in UTF-8.
void check_utf8(std::string_view line, std::string_view file, size_t line_number);

// Throws unless two files that belong together have as many lines as each other.
void check_same_length(std::string_view first, size_t first_lines, std::string_view second,
                       size_t second_lines);
// The same, after reading both to their ends.
void check_same_length(LineReader& first, LineReader& second);

}  // namespace termwise
