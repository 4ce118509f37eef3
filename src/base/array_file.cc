#include "base/array_file.h"

#include <bit>
#include <charconv>

#include "base/fail.h"

namespace termwise {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr size_t kAlignment = 64;
constexpr std::string_view kEndMark = "the end\n";

size_t padded(size_t size) { return (size + kAlignment - 1) / kAlignment * kAlignment; }
std::string title(std::string_view kind) { return fmt::format("termwise {} ", kind); }

}  // namespace

ArrayWriter::ArrayWriter(const Path& path, ArrayFormat format) : file_(path), array_begin_(kAlignment) {
  file_.write(fmt::format("{:<{}}\n", title(format.kind) + std::to_string(format.version), kAlignment - 1));
}

void ArrayWriter::end_array() {
  sizes_.push_back(file_.size() - array_begin_);
  file_.write(std::string(padded(file_.size()) - file_.size(), '\0'));
  array_begin_ = file_.size();
}

void ArrayWriter::commit() {
  sizes_.push_back(sizes_.size());
  append(sizes_);
  file_.write(kEndMark);
  file_.commit();
}

bool ArrayReader::holds(const Path& path, std::string_view kind) {
  return std::filesystem::is_regular_file(path) && MappedFile(path).bytes().starts_with(title(kind));
}

ArrayReader::ArrayReader(const Path& path, ArrayFormat format) : path_(path), file_(path) {
  const std::string_view bytes = file_.bytes();
  const std::string expected = title(format.kind);
  if (!bytes.starts_with(expected)) fail("{}: not a Termwise {} file", path.string(), format.kind);
  int version = 0;
  std::from_chars(bytes.data() + expected.size(), bytes.data() + bytes.size(), version);
  if (version > format.version) {
    fail("{}: format {} is newer than this Termwise reads ({}); upgrade Termwise", path.string(), version,
         format.version);
  }
  if (bytes.size() < kAlignment + 16 || bytes.size() % 8 != 0 || !bytes.ends_with(kEndMark)) fail_damaged();
  rest_ = bytes.substr(kAlignment, bytes.size() - kAlignment - 16);
  const auto* count = reinterpret_cast<const uint64_t*>(rest_.data() + rest_.size());
  if (*count > rest_.size() / 8) fail_damaged();
  sizes_ = {count - *count, *count};
}

std::string_view ArrayReader::next_bytes() {
  if (sizes_.empty() || sizes_[0] > rest_.size() || padded(sizes_[0]) > rest_.size()) fail_damaged();
  const std::string_view bytes = rest_.substr(0, sizes_[0]);
  rest_.remove_prefix(padded(bytes.size()));
  sizes_ = sizes_.subspan(1);
  return bytes;
}

void ArrayReader::fail_damaged() const {
  fail("{}: the file is truncated or damaged; copy or train it again", path_.string());
}

}  // namespace termwise
