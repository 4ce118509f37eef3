#include "base/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <random>
#include <utility>

#include "base/fail.h"

namespace termwise {
namespace {
constexpr size_t kBufferBytes = 1 << 20;
}

File::File(int descriptor, std::string name, std::string_view action)
    : descriptor_(descriptor), name_(std::move(name)) {
  if (descriptor_ < 0) fail_on_file(name_, action);
}

File::File(const Path& path, int flags) : File(::open(path.c_str(), flags | O_CLOEXEC, 0666), path, "open") {}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

File File::scratch(const Path& folder) {
  std::string name = folder / "termwise-XXXXXX";
  File file(::mkostemp(name.data(), O_CLOEXEC), folder, "make a scratch file");
  ::unlink(name.c_str());
  return file;
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t done = ::write(descriptor_, bytes.data(), bytes.size());
    if (done < 0 && errno != EINTR) fail_on_file(name_, "write");
    if (done > 0) bytes.remove_prefix(done);
  }
}

void File::read_at(uint64_t offset, void* into, size_t size) const {
  if (std::cmp_not_equal(::pread(descriptor_, into, size, static_cast<off_t>(offset)), size)) {
    fail_on_file(name_, "read");
  }
}

OutputFile::OutputFile(const Path& path) : file_(open(path)) {}

File OutputFile::open(const Path& path) {
  if (path == "-" || path == "/dev/stdout") return {::dup(STDOUT_FILENO), "standard output", "write"};
  if (path == "/dev/stderr") return {::dup(STDERR_FILENO), "standard error", "write"};
  struct stat old{};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) return {path, O_WRONLY};
  // Renaming would replace even a file that its owner has protected.
  if (exists && ::access(path.c_str(), W_OK) != 0) fail_on_file(path.string(), "write");
  destination_ = std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  temporary_ = destination_.parent_path() / fmt::format("termwise-{:x}.tmp", std::random_device()());
  const mode_t mode = exists ? old.st_mode & 0777 : 0666;
  // Without a name until it is committed, so that a kill leaves nothing. NFS has no such files.
  int descriptor = ::open(destination_.parent_path().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
  if (descriptor < 0) descriptor = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  File file(descriptor, path, "write");
  if (exists) ::fchmod(descriptor, mode);
  return file;
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() > kBufferBytes) flush();
  if (bytes.size() > kBufferBytes) {
    file_.write(bytes);
    flushed_ += bytes.size();
  } else {
    buffer_ += bytes;
  }
}

void OutputFile::flush() {
  file_.write(buffer_);
  flushed_ += buffer_.size();
  buffer_.clear();
}

void OutputFile::commit() {
  flush();
  if (temporary_.empty()) return;
  const std::string nameless = fmt::format("/proc/self/fd/{}", file_.descriptor());
  if (::fsync(file_.descriptor()) != 0 ||
      (!std::filesystem::exists(temporary_) &&
       ::linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) ||
      ::rename(temporary_.c_str(), destination_.c_str()) != 0) {
    fail_on_file(file_.name(), "write");
  }
  temporary_.clear();
}

void write_file(const Path& path, std::string_view contents) {
  OutputFile file(path);
  file.write(contents);
  file.commit();
}

void check_not_among(const Path& output, const std::vector<Path>& others) {
  namespace fs = std::filesystem;
  if (output == "-" || (fs::exists(output) && !fs::is_regular_file(output))) return;
  for (const Path& other : others) {
    std::error_code unreadable;
    if (other != "-" &&
        fs::weakly_canonical(fs::absolute(other), unreadable) == fs::weakly_canonical(fs::absolute(output)))
      fail<UsageError>("{}: this would replace a file that the command needs; name another to write",
                       output.string());
  }
}

void make_folders(const Path& path, std::string_view remedy) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) fail("{}: cannot make the folder: {}; {}", path.string(), error.message(), remedy);
}

ScratchFolder::ScratchFolder(const Path& parent) {
  std::string name = parent / "termwise-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) fail_on_file(parent.string(), "make a scratch folder");
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

MappedFile::MappedFile(const Path& path) {
  const File file(path, O_RDONLY);
  size_ = std::filesystem::file_size(path);
  if (size_ == 0) return;
  address_ = ::mmap(nullptr, size_, PROT_READ, MAP_SHARED, file.descriptor(), 0);
  if (address_ == MAP_FAILED) fail_on_file(file.name(), "map into memory");
}

MappedFile::~MappedFile() {
  if (size_ > 0) ::munmap(address_, size_);
}

uint64_t checksum(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace termwise
