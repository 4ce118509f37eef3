// What all bound functions share: their types of argument, and running without the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <mutex>

#include "termwise/choices.h"

namespace termwise::python {

namespace nb = nanobind;
using namespace nb::literals;

using Path = std::filesystem::path;
using Text = const std::string&;
using Texts = std::vector<std::string>;
using OnProgress = std::optional<std::function<void(std::string, double)>>;

template <class T>
using OneOrMore = std::variant<T, std::vector<T>>;

template <class T>
std::vector<T> all_of(OneOrMore<T> given) {
  return given.index() == 0 ? std::vector<T>{std::get<0>(std::move(given))} : std::get<1>(std::move(given));
}

// Through the logger "termwise".
void log_notes(std::span<const std::string> notes);

// Long work, on a thread of its own. The calling thread stays free for Ctrl-C, and for all that touches
// Python.
class Job {
 public:
  explicit Job(OnProgress on_progress = {}) : on_progress_(std::move(on_progress)) {}

  // If a signal's handler or the callback raises, this stops the work, waits for it, and raises the same.
  void run(const std::function<void()>& work);

  std::stop_token stop() const { return stop_.get_token(); }
  // Makes these options report to it. They then stop the work too.
  template <class Options>
  void follow(Options& options) {
    options.on_progress = [this](const std::string& stage, double share) { report(stage, share); };
    if constexpr (requires { options.on_note; }) {
      options.on_note = [this](const std::string& note) {
        const std::scoped_lock lock(mutex_);
        notes_.push_back(note);
      };
    }
  }

 private:
  void report(const std::string& stage, double share);
  void pass_on();

  OnProgress on_progress_;
  std::stop_source stop_;
  std::mutex mutex_;
  std::vector<std::pair<std::string, double>> stages_;  // with the last share of each
  Texts notes_;
};

// For reports on lines, whose ranges count the bytes of texts that Python does not see.
std::vector<Translation> without_ranges(std::vector<Translation> translations);

void bind_translating(nb::module_& module);
void bind_corpora(nb::module_& module);

}  // namespace termwise::python
