#include "neural/training/trainer.h"

namespace termwise::neural {

Trainer::Trainer(const std::string& device, const mpi::Launch& launch)
    : worker_(Worker::Task::kTrain, device) {
  worker_.send(launch);
  worker_.reply();
  worker_.receive(speed_);
}

Trained Trainer::train(const Job& job, const Path& folder, double seconds, const Reports& reports) {
  worker_.send(job, folder.string(), seconds);
  const auto next = [&]<class T>(T value) {
    worker_.receive(value);
    return value;
  };
  for (Reply kind{}; (kind = worker_.reply()) != Reply::kDone;) {
    if (kind == Reply::kProgress) reports.progress(next(0.0));
    if (kind == Reply::kPoint) reports.on_point(next(Point()));
    if (kind == Reply::kResumed) reports.on_resumed(next(uint64_t{0}));
  }
  const Trained result = next(Trained());
  worker_.wait();
  return result;
}

}  // namespace termwise::neural
