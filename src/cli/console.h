// Messages and progress bars, on standard error.
#pragma once

#include <chrono>
#include <string>

namespace termwise::cli {

// A message may quote the user's text, which must not break the line or steer the terminal.
std::string in_one_line(std::string_view message);

// "termwise: MESSAGE", on one line.
void say(std::string_view message);

// On a terminal, a bar for the running stage. Elsewhere, a line as each stage ends.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(const std::string& stage, double share);
  void note(std::string_view message);
  void finish();

  // Makes these options report to it.
  template <class Options>
  void follow(Options& options) {
    options.on_progress = [this](const std::string& stage, double share) { show(stage, share); };
    options.on_note = [this](const std::string& message) { note(message); };
  }

 private:
  using Clock = std::chrono::steady_clock;
  void erase();

  bool on_terminal_;
  bool drawn_ = false;
  std::string stage_;
  Clock::time_point stage_start_;
  Clock::time_point last_drawn_;
};

}  // namespace termwise::cli
