// Searching for many sentences at once. There is a batch for each thread, which is refilled as its sentences
// end. Calls that run at the same time share the batches, and take turns in filling them.
#pragma once

#include <mutex>
#include <stop_token>

#include "neural/batch.h"

namespace termwise::neural {

class Batches {
 public:
  // Both must outlive it.
  Batches(const Weights& weights, const Subwords& subwords) : weights_(weights), subwords_(subwords) {}

  // For each task, the result of each goal. Safe to call from several threads at once.
  std::vector<std::vector<Result>> search(std::span<const Task> tasks,
                                          const std::stop_token& stop = {}) const;

 private:
  using Call = Batch::Owner;
  using Lock = std::unique_lock<std::mutex>;

  // All of these need the lock.
  size_t wanted_batches() const;
  std::unique_ptr<Batch> claim(const Call& call) const;
  std::vector<Batch::Sentence> take(const Batch& batch) const;
  void advance(Batch& batch, Lock& lock) const;
  bool drive(Call& call, Lock& lock) const;

  const Weights& weights_;
  const Subwords& subwords_;
  mutable std::mutex mutex_;
  mutable std::list<Call*> calls_;  // in the order of their turns
  // Those that no thread drives. They may hold sentences, whose callers are about to take over.
  mutable std::vector<std::unique_ptr<Batch>> parked_;
  mutable size_t driven_ = 0;
};

}  // namespace termwise::neural
