#include "storage.h"

#include <unistd.h>

#include <cstdio>
#include <memory>
#include <system_error>

namespace termwise::libtorch {
namespace {

[[noreturn]] void fail_on(const Path& path, const std::string& action) {
  throw std::system_error(errno, std::generic_category(), path.string() + ": cannot " + action);
}

auto open(const Path& path, const char* mode) {
  std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), mode), std::fclose);
  if (!file) fail_on(path, "open");
  return file;
}

}  // namespace

void write_parts(const Path& path, const std::vector<Bytes>& parts) {
  const Path temporary = path.string() + ".tmp";
  const auto file = open(temporary, "wb");
  for (const Bytes part : parts) {
    if (std::fwrite(part.data(), 1, part.size(), file.get()) != part.size()) fail_on(path, "write");
  }
  if (std::fflush(file.get()) != 0 || ::fsync(::fileno(file.get())) != 0) fail_on(path, "write");
  std::filesystem::rename(temporary, path);
}

void read_parts(const Path& path, const std::vector<Bytes>& parts) {
  const auto file = open(path, "rb");
  bool whole = true;
  for (const Bytes part : parts) whole &= std::fread(part.data(), 1, part.size(), file.get()) == part.size();
  if (!whole || std::fgetc(file.get()) != EOF)
    throw std::runtime_error(path.string() +
                             ": is damaged, or from another version; delete its folder and train again");
}

}  // namespace termwise::libtorch
