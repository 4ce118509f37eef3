// Training a model in termwise-torch. Under mpirun, those of all ranks train it together.
#pragma once

#include "base/parallel.h"
#include "mpi/launch.h"
#include "neural/device/worker.h"
#include "neural/plain/job.h"

namespace termwise::neural {

struct Reports {
  Progress progress;
  std::function<void(const Point&)> on_point;
  std::function<void(uint64_t update)> on_resumed;
};

class Trainer {
 public:
  // Throws if the program or the device is missing. Waits for the other ranks, if there are to be any.
  Trainer(const std::string& device, const mpi::Launch& launch);

  // In operations a second, roughly, on all the threads of one rank.
  double speed() const { return speed_; }
  // Once. Runs the job in the folder for at most `seconds`, or without a limit if that is 0. Of other ranks
  // than the first, only the folder counts, and they report nothing.
  Trained train(const Job& job, const Path& folder, double seconds, const Reports& reports);

 private:
  Worker worker_;
  double speed_ = 0;
};

}  // namespace termwise::neural
