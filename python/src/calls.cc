#include "calls.h"

#include <future>

namespace termwise::python {
namespace {
constexpr std::chrono::milliseconds kLookInterval(50);
}

void log_notes(std::span<const std::string> notes) {
  for (const std::string& note : notes) {
    nb::module_::import_("logging")
        .attr("getLogger")("termwise")
        .attr("warning")("%s", nb::steal(PyUnicode_DecodeUTF8(note.data(), std::ssize(note), "replace")));
  }
}

void Job::run(const std::function<void()>& work) {
  std::future<void> result = std::async(std::launch::async, work);
  try {
    for (bool is_done = false; !is_done;) {
      {
        const nb::gil_scoped_release released;
        is_done = result.wait_for(kLookInterval) == std::future_status::ready;
      }
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      pass_on();
    }
  } catch (const std::exception&) {
    stop_.request_stop();
    const nb::gil_scoped_release released;
    result.wait();
    throw;
  }
  result.get();
}

void Job::report(const std::string& stage, double share) {
  if (stop_.stop_requested()) throw Stopped();
  const std::scoped_lock lock(mutex_);
  if (stages_.empty() || stages_.back().first != stage) stages_.emplace_back(stage, share);
  stages_.back().second = share;
}

void Job::pass_on() {
  std::unique_lock lock(mutex_);
  const auto stages = std::exchange(stages_, {});
  const Texts notes = std::exchange(notes_, {});
  lock.unlock();
  log_notes(notes);
  for (const auto& [stage, share] : stages) {
    if (on_progress_) (*on_progress_)(stage, share);
  }
}

}  // namespace termwise::python
