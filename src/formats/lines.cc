#include "formats/lines.h"

#include <archive.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <utility>

#include "base/fail.h"
#include "base/strings.h"
#include "text/unicode.h"

namespace termwise {
namespace {
constexpr size_t kBlockBytes = 1 << 16;
constexpr size_t kBatchBytes = 1 << 20;
}  // namespace

ByteReader::ByteReader(const Path& path)
    : file_(path == "-" ? File(::dup(STDIN_FILENO), "standard input", "read") : File(path, O_RDONLY)),
      archive_(nullptr, archive_read_free) {
  if (path == "-") return;
  if (std::filesystem::is_directory(path)) fail("{}: is a folder, not a file", name());
  archive_.reset(archive_read_new());
  for (const auto support : {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                             archive_read_support_filter_xz, archive_read_support_filter_zstd,
                             archive_read_support_format_empty, archive_read_support_format_raw}) {
    support(archive_.get());
  }
  if (archive_read_open_fd(archive_.get(), file_.descriptor(), kBlockBytes) != ARCHIVE_OK) fail_to_read();
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(archive_.get(), &entry);
  if (status == ARCHIVE_EOF) {
    archive_.reset();
  } else if (status != ARCHIVE_OK) {
    fail_to_read();
  }
}

void ByteReader::fail_to_read() const {
  if (!archive_) fail_on_file(name(), "read");
  const char* cause = archive_error_string(archive_.get());
  fail("{}: cannot read: {}", name(), cause != nullptr ? cause : "the file is truncated or damaged");
}

bool ByteReader::read_into(std::string& buffer) {
  const size_t old_size = buffer.size();
  buffer.resize(old_size + kBlockBytes);
  char* into = buffer.data() + old_size;
  const ssize_t size = archive_ ? archive_read_data(archive_.get(), into, kBlockBytes)
                                : ::read(file_.descriptor(), into, kBlockBytes);
  if (size < 0) fail_to_read();
  buffer.resize(old_size + size);
  return size > 0;
}

std::string ByteReader::read_all(size_t limit) {
  struct stat status{};
  ::fstat(file_.descriptor(), &status);
  std::string bytes;
  while (std::cmp_less_equal(status.st_size, limit) && bytes.size() <= limit) {
    if (!read_into(bytes)) return bytes;
  }
  fail("{}: the file is larger than the limit of {} MiB", name(), limit >> 20);
}

bool ByteReader::ready() const {
  pollfd request{file_.descriptor(), POLLIN, 0};
  return ::poll(&request, 1, 0) != 0;
}

std::optional<std::string_view> LineReader::next() {
  size_t end = buffer_.find('\n', begin_);
  while (end == std::string::npos && buffer_.size() - begin_ <= kLongestLine) {
    buffer_.erase(0, std::exchange(begin_, 0));
    const size_t searched = buffer_.size();
    if (!bytes_.read_into(buffer_)) {
      if (buffer_.empty()) return std::nullopt;
      buffer_ += '\n';
    }
    end = buffer_.find('\n', searched);
  }
  ++line_number_;
  if (end - begin_ > kLongestLine)
    fail("{}: the line is longer than the limit of {} MiB", place(), kLongestLine >> 20);
  std::string_view line(buffer_.data() + begin_, end - begin_);
  begin_ = end + 1;
  if (line_number_ == 1 && line.starts_with("\uFEFF")) line.remove_prefix(3);
  check_utf8(line, name(), line_number_);
  return line;
}

std::vector<std::string> LineReader::next_batch(size_t count) {
  std::vector<std::string> lines;
  for (size_t bytes = 0; lines.size() < count && bytes < kBatchBytes; bytes += lines.back().size()) {
    if (!lines.empty() && buffer_.find('\n', begin_) == std::string::npos && !bytes_.ready()) break;
    const std::optional<std::string_view> line = next();
    if (!line) break;
    lines.emplace_back(*line);
  }
  return lines;
}

std::string LineReader::place() const { return fmt::format("{}:{}", name(), line_number_); }

std::vector<std::string> read_lines(const Path& path) {
  std::vector<std::string> lines;
  LineReader reader(path);
  while (const auto line = reader.next()) lines.emplace_back(*line);
  return lines;
}

std::string extension_of(const Path& path) {
  std::string extension = fold(path.extension().string());
  return is_one_of(extension, ".gz .xz .zst .bz2") ? fold(path.stem().extension().string()) : extension;
}

void check_utf8(std::string_view line, std::string_view file, size_t line_number) {
  const size_t bad = is_ascii(line) ? std::string_view::npos : find_invalid_utf8(line);
  if (const size_t null = line.find('\0'); null < bad) {
    fail("{}:{}: byte {} is a NUL, which text never holds; save the file as UTF-8 text", file, line_number,
         null + 1);
  }
  if (bad != std::string_view::npos) {
    fail("{}:{}: invalid UTF-8 (byte {} is 0x{:02X}); save the file as UTF-8", file, line_number, bad + 1,
         static_cast<unsigned char>(line[bad]));
  }
}

void check_same_length(std::string_view first, size_t first_lines, std::string_view second,
                       size_t second_lines) {
  if (first_lines != second_lines) {
    fail("{} has {} lines but {} has {}; they must match line by line", first, first_lines, second,
         second_lines);
  }
}

void check_same_length(LineReader& first, LineReader& second) {
  while (first.next() || second.next()) {
  }
  check_same_length(first.name(), first.line_number(), second.name(), second.line_number());
}

}  // namespace termwise
