// A model on the Hugging Face Hub, seen through the cache that its own client keeps. The network is used only
// for files that the cache knows nothing of.
#pragma once

#include <vector>

#include "hub/environment.h"

namespace termwise::hub {

class Repository {
 public:
  using OnProgress = std::function<void(const std::string& stage, double share)>;

  // "owner/model".
  static bool is_name(std::string_view name);

  Repository(std::string name, OnProgress on_progress);

  // The first of these files that is in the cache, or else on the Hub; nothing if none is.
  std::optional<Path> find(const std::vector<std::string>& files);

 private:
  struct Remote {
    std::string etag;
    uint64_t size;
  };

  std::string url(const std::string& file) const;
  Path snapshot(const std::string& file) const { return folder_ / "snapshots" / commit_ / file; }
  Path absence(const std::string& file) const { return folder_ / ".no_exist" / commit_ / file; }
  std::optional<Remote> ask(const std::string& file);
  void download(const std::string& file, const Remote& remote, const Path& blob) const;
  Path fetch(const std::string& file, const Remote& remote) const;
  [[noreturn]] void fail_with(long status) const;

  std::string name_;
  OnProgress on_progress_;
  Environment environment_ = Environment::read();
  Path folder_;
  std::string commit_;  // empty until it is known
};

}  // namespace termwise::hub
