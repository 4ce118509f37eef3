#include "pipeline/work_folder.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cstdio>

#include "base/fail.h"
#include "formats/corpus.h"

namespace termwise {
namespace {

namespace fs = std::filesystem;
constexpr std::string_view kFingerprint = "fingerprint";

Path resolved(const Path& given) {
  const Path path = fs::weakly_canonical(fs::absolute(given));
  return path.has_filename() ? path : path.parent_path();
}

template <class Test>
void remove_from(const Path& folder, const Test& test) {
  for (const Path& path : std::vector<Path>(fs::directory_iterator(folder), {})) {
    if (test(path.filename().string())) fs::remove_all(path);
  }
}

// The permissions of those who may not read all of the training text.
fs::perms barred_from(const TrainOptions& options) {
  std::vector<Path> files = options.mono;
  for (const Path& corpus : options.corpora)
    files.append_range(files_of_corpus(corpus, {Language(options.from), Language(options.to)}));
  using enum fs::perms;
  fs::perms barred = none;
  for (const Path& path : files) {
    const fs::perms given = fs::is_regular_file(path) ? fs::status(path).permissions() : all;
    barred |= ((given & group_read) == none ? group_all : none) |
              ((given & others_read) == none ? others_all : none);
  }
  return barred;
}

}  // namespace

WorkFolder::WorkFolder(const TrainOptions& options)
    : destination_(resolved(options.out)),
      path_(beside(options.out)),
      barred_(barred_from(options)),
      lock_(lock()) {}

Path WorkFolder::beside(const Path& destination) {
  return resolved(destination).string() + ".termwise-partial";
}

WorkFolder::~WorkFolder() {
  std::error_code not_empty;
  fs::remove(path_, not_empty);
}

// Replacing a model removes its folder, so the folder must hold nothing of the user's.
void WorkFolder::check_destination() const {
  if (!fs::exists(destination_) || (fs::is_directory(destination_) && fs::is_empty(destination_))) return;
  if (!Manifest::exists_in(destination_))
    fail("{}: exists and is not a model; choose another --out", destination_.string());
  const MappedFile manifest(destination_ / "manifest.json");
  for (const Path& path : fs::directory_iterator(destination_)) {
    const std::string name = path.filename();
    if (name != "manifest.json" && manifest.bytes().find('"' + name + '"') == std::string_view::npos) {
      fail("{}: is not part of the model, and would be lost with it; move it or choose another --out",
           path.string());
    }
  }
}

File WorkFolder::lock() const {
  check_destination();
  make_folders(path_, "choose another --out");
  File folder(path_, O_RDONLY | O_DIRECTORY);
  if (::flock(folder.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    fail("{}: another training is writing this model", destination_.string());
  }
  keep_private(path_);
  return folder;
}

bool WorkFolder::resume(uint64_t fingerprint) {
  const std::string text = fmt::format("{:016x}\n", fingerprint);
  const bool same = fs::exists(path_ / kFingerprint) && MappedFile(path_ / kFingerprint).bytes() == text;
  if (!same) fs::remove(path_ / kFingerprint);
  remove_from(path_, [&](const std::string& name) { return !same || name.ends_with(".tmp"); });
  write_file(path_ / kFingerprint, text);
  return same;
}

// Until the last step, a kill leaves both the old model and all that is needed to go on.
void WorkFolder::publish(const Manifest& manifest) {
  check_destination();
  const Path model = path_ / "model";
  fs::remove_all(model);
  make_folders(model, "make room and run the same command again");
  for (const std::string& name : manifest.files) {
    std::error_code has_no_links;
    fs::create_hard_link(path_ / name, model / name, has_no_links);
    if (has_no_links) write_file(model / name, MappedFile(path_ / name).bytes());
  }
  manifest.write(model);
  keep_private(model);
  if (::renameat2(AT_FDCWD, model.c_str(), AT_FDCWD, destination_.c_str(), RENAME_EXCHANGE) != 0) {
    // There is no old model, or the file system cannot exchange two folders.
    const ScratchFolder old(path_);
    if (fs::exists(destination_)) fs::rename(destination_, old.path() / "model");
    fs::rename(model, destination_);
  }
  fs::remove(path_ / kFingerprint);
  remove_from(path_, [](const std::string&) { return true; });
}

// A model holds its training text, so it is as private as that is, and as the model that it replaces.
void WorkFolder::keep_private(const Path& folder) const {
  const fs::perms usual = fs::status(fs::exists(destination_) ? destination_ : folder).permissions();
  std::error_code has_none;
  fs::permissions(folder, (usual & ~barred_) | fs::perms::owner_all, has_none);
}

}  // namespace termwise
