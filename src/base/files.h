// Files that are written whole or not at all, scratch files, and memory-mapped files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace termwise {

using Path = std::filesystem::path;

template <class T, size_t Extent>
std::string_view bytes_of(std::span<T, Extent> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

// Owns a file descriptor, and the name to use in messages about it.
class File {
 public:
  File(const Path& path, int flags);
  // Takes over `descriptor`, the result of a call that sets errno when it fails.
  File(int descriptor, std::string name, std::string_view action);
  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File();

  // A file in `folder` that has no name, and so cannot be left behind.
  static File scratch(const Path& folder);

  int descriptor() const { return descriptor_; }
  const std::string& name() const { return name_; }
  void write(std::string_view bytes) const;
  void read_at(uint64_t offset, void* into, size_t size) const;

 private:
  int descriptor_;
  std::string name_;
};

// Written beside its destination, and renamed into place by commit(). "-" is standard output; that, devices
// and pipes are written directly.
class OutputFile {
 public:
  explicit OutputFile(const Path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void flush();
  void commit();
  uint64_t size() const { return flushed_ + buffer_.size(); }

 private:
  File open(const Path& path);

  Path destination_;
  Path temporary_;
  File file_;
  std::string buffer_;
  uint64_t flushed_ = 0;
};

void write_file(const Path& path, std::string_view contents);

// Throws UsageError if writing `output` would replace one of the `others`.
void check_not_among(const Path& output, const std::vector<Path>& others);

// With its parents. `remedy` ends the message if it cannot be made.
void make_folders(const Path& path, std::string_view remedy);

// A new private folder inside `parent`, removed with all that it holds.
class ScratchFolder {
 public:
  explicit ScratchFolder(const Path& parent = std::filesystem::temp_directory_path());
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

class MappedFile {
 public:
  explicit MappedFile(const Path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return {static_cast<const char*>(address_), size_}; }

 private:
  void* address_ = nullptr;
  size_t size_ = 0;
};

// XXH3, 64 bits.
uint64_t checksum(std::string_view bytes, uint64_t seed = 0);

}  // namespace termwise
