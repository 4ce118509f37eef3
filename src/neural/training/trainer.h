// Running termwise-train, the one program that needs LibTorch.
#pragma once

#include <functional>
#include <string>

#include "base/files.h"
#include "base/parallel.h"

namespace termwise::neural {

// Of a learning curve. Losses are in nats for a piece.
struct Point {
  size_t update = 0;
  double training = 0;
  double dev = 0;
};

struct Trained {
  size_t updates = 0;
  double pieces_a_second = 0;
  bool averaged = false;
};

class Trainer {
 public:
  // Throws if the program or the device is missing.
  explicit Trainer(std::string device);

  // In operations a second, roughly, on all the threads.
  double speed() const { return speed_; }
  // Runs the job in the folder (see plain/job.h) for at most `seconds`, or without a limit if that is 0.
  Trained train(const Path& folder, double seconds, const Progress& progress,
                const std::function<void(const Point&)>& on_point) const;

 private:
  // on_line() gets a report's first word and the rest.
  void run(std::vector<std::string> arguments,
           const std::function<void(const std::string&, std::istream&)>& on_line) const;

  std::string device_;
  double speed_ = 0;
};

}  // namespace termwise::neural
