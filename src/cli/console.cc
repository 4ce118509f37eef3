#include "cli/console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <utility>

namespace termwise::cli {
namespace {
constexpr int kBarWidth = 30;
constexpr std::chrono::milliseconds kRedraw(100);
}  // namespace

std::string in_one_line(std::string_view message) {
  std::string line(message);
  std::ranges::replace_if(line, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
  return line;
}

void say(std::string_view message) { std::cerr << "termwise: " + in_one_line(message) + '\n'; }

ProgressBar::ProgressBar() : on_terminal_(::isatty(STDERR_FILENO) != 0) {}
ProgressBar::~ProgressBar() { erase(); }

void ProgressBar::show(const std::string& stage, double share) {
  const Clock::time_point now = Clock::now();
  if (stage != stage_) {
    finish();
    stage_ = stage;
    stage_start_ = now;
  }
  if (!on_terminal_ || (drawn_ && now - last_drawn_ < kRedraw)) return;
  const int filled = static_cast<int>(std::clamp(share, 0.0, 1.0) * kBarWidth);
  std::cerr << fmt::format("\r{:<28}{:█<{}}{:░<{}} {:3.0f}%", stage, "", filled, "", kBarWidth - filled,
                           100 * share);
  drawn_ = true;
  last_drawn_ = now;
}

void ProgressBar::note(std::string_view message) {
  erase();
  say(message);
}

void ProgressBar::finish() {
  erase();
  if (stage_.empty()) return;
  const std::chrono::duration<double> taken = Clock::now() - stage_start_;
  std::cerr << fmt::format("{:<28}{:6.1f} s\n", std::exchange(stage_, ""), taken.count());
}

void ProgressBar::erase() {
  if (std::exchange(drawn_, false)) std::cerr << "\r\033[K";
}

}  // namespace termwise::cli
