// What the recipes of the two engines share: the clock, the stages, and the last score.
#pragma once

#include <chrono>

#include "mpi/launch.h"
#include "pipeline/raw_data.h"
#include "text/engine.h"

namespace termwise {

class TrainingRun {
 public:
  // The options must outlive it.
  explicit TrainingRun(const TrainOptions& options) : options_(options) {}

  double seconds() const;
  bool has_time(double needed) const;
  void check_time() const;
  // Starts a stage. Its progress throws when the time is up.
  Progress stage(const std::string& name) const;

 private:
  const TrainOptions& options_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// Without a glossary.
TrainResult score_on_dev(const Engine& engine, const std::shared_ptr<const LanguagePair>& languages,
                         size_t pairs, std::span<const SegmentPair> dev);

TrainResult train_statistical(const TrainOptions& options);
// These two are as train(), on one of several ranks. The result is the first rank's; the others' is empty.
TrainResult train_neural(const TrainOptions& options, const mpi::Launch& launch);
TrainResult train(const TrainOptions& options, const mpi::Launch& launch);

}  // namespace termwise
