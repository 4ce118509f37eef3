#include "hub/repository.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/strings.h"

namespace termwise::hub {
namespace {

namespace fs = std::filesystem;
// Transfers in a row that bring nothing new.
constexpr int kMostStalls = 2;

// Safe in a path and in an address.
bool is_plain(std::string_view word) {
  const auto fits = [](char c) { return is_ascii_alnum(c) || c == '-' || c == '_' || c == '.'; };
  return !word.empty() && word.size() <= 128 && is_ascii_alnum(word[0]) && std::ranges::all_of(word, fits);
}

// The etag of a large file is its SHA-256.
bool is_whole(const Path& path, uint64_t size, const std::string& etag) {
  const MappedFile file(path);
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  if (file.bytes().size() != size || etag.size() != 2 * digest.size()) return file.bytes().size() == size;
  SHA256(reinterpret_cast<const unsigned char*>(file.bytes().data()), size, digest.data());
  return fmt::format("{:02x}", fmt::join(digest, "")) == etag;
}

Path with_folder(const Path& path) {
  make_folders(path.parent_path(), "set HF_HOME to one that you can write");
  return path;
}

}  // namespace

bool Repository::is_name(std::string_view name) {
  const std::vector<std::string_view> words = split(name, "/");
  return words.size() == 2 && std::ranges::all_of(words, is_plain);
}

Repository::Repository(std::string name, OnProgress on_progress)
    : name_(std::move(name)),
      on_progress_(std::move(on_progress)),
      folder_(environment_.downloads / fmt::format("models--{}", fmt::join(split(name_, "/"), "--"))) {
  if (const Path main = folder_ / "refs" / "main"; fs::is_regular_file(main)) {
    const MappedFile file(main);
    if (const auto words = split_words(file.bytes()); words.size() == 1 && is_plain(words[0]))
      commit_ = words[0];
  }
}

std::string Repository::url(const std::string& file) const {
  return fmt::format("{}/{}/resolve/{}/{}", environment_.endpoint, name_, commit_.empty() ? "main" : commit_,
                     file);
}

void Repository::fail_with(long status) const {
  if (status == 401 || status == 403 || status == 404) {
    fail(
        "{}: there is no such model, or you may not download it (HTTP {}); name another model or a folder "
        "with "
        "--model, or set HF_TOKEN for a private one",
        name_, status);
  }
  fail("{}: cannot download the model (HTTP {}); try again later", name_, status);
}

std::optional<Repository::Remote> Repository::ask(const std::string& file) {
  Request request(url(file), environment_.connection);
  const long status = request.head();
  if (status == 404 && !commit_.empty()) {
    // Only the Hub's own word is remembered, and not a proxy's.
    if (request.first_header("X-Repo-Commit")) write_file(with_folder(absence(file)), "");
    return std::nullopt;
  }
  if (status != 200) fail_with(status);
  const auto linked_or = [&](const char* linked, const char* plain) {
    return request.first_header(linked).value_or(request.last_header(plain).value_or(""));
  };
  std::string etag = linked_or("X-Linked-Etag", "ETag");
  if (etag.starts_with("W/")) etag.erase(0, 2);
  std::erase(etag, '"');
  const auto size = parse_number<uint64_t>(linked_or("X-Linked-Size", "Content-Length"));
  const std::string commit = commit_.empty() ? request.first_header("X-Repo-Commit").value_or("") : commit_;
  if (!size || !is_plain(etag) || !is_plain(commit))
    fail("{}: the server does not answer as Hugging Face does; check HF_ENDPOINT and your proxy", name_);
  if (std::exchange(commit_, commit).empty()) write_file(with_folder(folder_ / "refs" / "main"), commit);
  return Remote{etag, *size};
}

void Repository::download(const std::string& file, const Remote& remote, const Path& blob) const {
  const Path partial = blob.string() + ".incomplete";
  const File output(with_folder(partial), O_WRONLY | O_CREAT | O_APPEND);
  const Progress progress = [&](double share) {
    if (environment_.shows_progress) on_progress_("downloading " + file, share);
  };
  for (int stalls = 0;;) {
    const uint64_t before = fs::file_size(partial);
    try {
      const long status = Request(url(file), environment_.connection).download(output, remote.size, progress);
      if (status != 200 && status != 206) fail_with(status);
      break;
    } catch (const Broken& broken) {
      if (fs::file_size(partial) <= before && ++stalls == kMostStalls)
        fail("{}: the download of {} broke off ({}); run the command again to resume it", name_, file,
             broken.cause);
    }
  }
  if (!is_whole(partial, remote.size, remote.etag)) {
    fs::remove(partial);
    fail("{}: {} arrived damaged; run the command again", name_, file);
  }
  if (::fsync(output.descriptor()) != 0) fail_on_file(output.name(), "write");
  fs::rename(partial, blob);
}

Path Repository::fetch(const std::string& file, const Remote& remote) const {
  const Path blob = folder_ / "blobs" / remote.etag;
  const File lock(
      with_folder(environment_.downloads / ".locks" / folder_.filename() / (remote.etag + ".lock")),
      O_WRONLY | O_CREAT);
  ::flock(lock.descriptor(), LOCK_EX);
  if (!fs::exists(blob)) download(file, remote, blob);
  Path link = snapshot(file);
  if (!fs::exists(link)) {
    fs::remove(with_folder(link));
    fs::create_symlink(Path("../../blobs") / remote.etag, link);
  }
  return link;
}

std::optional<Path> Repository::find(const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    if (!commit_.empty() && fs::exists(snapshot(file))) return snapshot(file);
  }
  for (const std::string& file : files) {
    if (!commit_.empty() && fs::exists(absence(file))) continue;
    if (environment_.offline)
      fail("{}: its {} is not in {}, and HF_HUB_OFFLINE is set; unset it to download the model", name_, file,
           environment_.downloads.string());
    try {
      if (const std::optional<Remote> remote = ask(file)) return fetch(file, *remote);
    } catch (const Broken& broken) {
      fail(
          "{}: cannot download the model ({}); check the network, or name a folder that holds it with "
          "--model",
          name_, broken.cause);
    }
  }
  return std::nullopt;
}

}  // namespace termwise::hub
