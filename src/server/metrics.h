// Counts of what the server has done, in Prometheus's text format.
#pragma once

#include <array>
#include <map>
#include <mutex>

#include "termwise/translator.h"

namespace termwise::server {

// Safe to use from several threads at once.
class Metrics {
 public:
  // `route` is a pattern, and never what a client sent.
  void count_request(std::string_view route, int status, double seconds);
  void count_translations(std::span<const Translation> translations);
  void watch_lane(std::string name, std::function<size_t()> load) {
    lanes_.emplace(std::move(name), std::move(load));
  }

  size_t characters() const;
  std::string text() const;

 private:
  static constexpr std::array kBounds = {0.005, 0.025, 0.1, 0.25, 1.0, 2.5, 10.0, 60.0};
  struct Route {
    std::map<int, size_t> by_status;
    std::array<size_t, kBounds.size()> within{};
    size_t count = 0;
    double seconds = 0;
  };

  std::map<std::string, std::function<size_t()>> lanes_;
  mutable std::mutex mutex_;
  std::map<std::string_view, Route> routes_;
  size_t characters_ = 0;
  std::array<size_t, 3> terms_{};  // by TermUse::How
};

}  // namespace termwise::server
