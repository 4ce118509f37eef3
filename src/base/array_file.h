// The container of every binary model file: arrays of plain values, to be read in place.
//
// Layout, little-endian: a 64-byte line "termwise KIND VERSION", the arrays, each padded to a multiple of 64
// bytes, the size of each in bytes, their number, and an end mark.
#pragma once

#include <span>
#include <vector>

#include "base/files.h"

namespace termwise {

struct ArrayFormat {
  std::string_view kind;
  int version;
};

class ArrayWriter {
 public:
  ArrayWriter(const Path& path, ArrayFormat format);

  // Adds to the array that is being written.
  template <class Range>
  void append(const Range& items) {
    file_.write(bytes_of(std::span(items)));
  }
  void end_array();

  template <class Range>
  void add(const Range& items) {
    append(items);
    end_array();
  }

  void commit();

 private:
  OutputFile file_;
  uint64_t array_begin_ = 0;
  std::vector<uint64_t> sizes_;
};

class ArrayReader {
 public:
  ArrayReader(const Path& path, ArrayFormat format);

  static bool holds(const Path& path, std::string_view kind);

  // The next array. It lives as long as this reader.
  template <class T>
  std::span<const T> next() {
    const std::string_view bytes = next_bytes();
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
  std::string_view next_bytes();
  [[noreturn]] void fail_damaged() const;

 private:
  Path path_;
  MappedFile file_;
  std::string_view rest_;
  std::span<const uint64_t> sizes_;
};

}  // namespace termwise
