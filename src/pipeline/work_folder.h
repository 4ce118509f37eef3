// The folder in which a model is built. It stands beside the model's own until all is done.
#pragma once

#include "pipeline/manifest.h"
#include "termwise/train.h"

namespace termwise {

class WorkFolder {
 public:
  // Refuses a destination that holds anything but a model, or that another training is writing.
  explicit WorkFolder(const TrainOptions& options);
  ~WorkFolder();

  // Where it would be.
  static Path beside(const Path& destination);

  const Path& path() const { return path_; }
  // Keeps what an earlier run left if it had the same fingerprint, and says whether it did.
  bool resume(uint64_t fingerprint);
  // Replaces the destination in one step with the files that the manifest lists, and drops the rest.
  void publish(const Manifest& manifest);

 private:
  void check_destination() const;
  void keep_private(const Path& folder) const;
  File lock() const;

  Path destination_;
  Path path_;
  std::filesystem::perms barred_;
  File lock_;
};

}  // namespace termwise
