// Searching for many sentences at once. There is a batch for each thread, as far as the device gains by it,
// which is refilled as its sentences end. Calls that run at the same time share the batches, and take turns
// in filling them.
#pragma once

#include <array>
#include <stop_token>

#include "neural/batch.h"

namespace termwise::neural {

class Batches {
 public:
  // A step of a document's full batch takes as long as a whole sentence alone. So calls of each kind have
  // their own batches, and these share the cores by time.
  enum class Kind : uint8_t { kShort, kLong };

  // The subwords must outlive it.
  Batches(Runtime runtime, const Subwords& subwords);
  ~Batches();

  // For each task, the result of each goal. Safe to call from several threads at once.
  std::vector<std::vector<Result>> search(std::span<const Task> tasks, Kind kind = Kind::kShort,
                                          const std::stop_token& stop = {}) const;

 private:
  struct Cores;
  class Group;

  Runtime runtime_;
  std::unique_ptr<Cores> cores_;
  std::array<std::unique_ptr<Group>, 2> groups_;  // by Kind
};

}  // namespace termwise::neural
