#include "server/metrics.h"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

#include "termwise/choices.h"
#include "text/unicode.h"

namespace termwise::server {
namespace {

size_t resident_bytes() {
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * ::getpagesize();
}

}  // namespace

void Metrics::count_request(std::string_view route, int status, double seconds) {
  const std::scoped_lock lock(mutex_);
  Route& counts = routes_[route];
  ++counts.by_status[status];
  ++counts.count;
  counts.seconds += seconds;
  for (size_t i = 0; i < kBounds.size(); ++i) counts.within[i] += seconds <= kBounds[i] ? 1 : 0;
}

void Metrics::count_translations(std::span<const Translation> translations) {
  const std::scoped_lock lock(mutex_);
  for (const Translation& translation : translations) {
    characters_ += count_chars(translation.plain_source);
    for (const TermUse& term : translation.terms) ++terms_.at(static_cast<size_t>(term.how));
  }
}

size_t Metrics::characters() const {
  const std::scoped_lock lock(mutex_);
  return characters_;
}

std::string Metrics::text() const {
  std::string text;
  std::string_view name;
  const auto start = [&](std::string_view next, std::string_view type, std::string_view help) {
    text += fmt::format("# HELP {0} {2}\n# TYPE {0} {1}\n", name = next, type, help);
  };
  const auto add = [&](const std::string& labels, auto value) {
    text += fmt::format("{}{} {}\n", name, labels, value);
  };
  start("termwise_requests_in_lane", "gauge", "Requests that run or wait.");
  for (const auto& [lane, load] : lanes_) add(fmt::format("{{lane=\"{}\"}}", lane), load());
  start("process_resident_memory_bytes", "gauge", "Resident memory, with the pages of models.");
  add("", resident_bytes());

  const std::scoped_lock lock(mutex_);
  start("termwise_requests_total", "counter", "Requests that were answered.");
  for (const auto& [route, counts] : routes_) {
    for (const auto& [status, count] : counts.by_status)
      add(fmt::format(R"({{route="{}",status="{}"}})", route, status), count);
  }
  start("termwise_request_seconds", "histogram", "From the end of a request to the start of its response.");
  for (const auto& [route, counts] : routes_) {
    for (size_t i = 0; i < kBounds.size(); ++i)
      add(fmt::format(R"(_bucket{{route="{}",le="{}"}})", route, kBounds[i]), counts.within[i]);
    add(fmt::format(R"(_bucket{{route="{}",le="+Inf"}})", route), counts.count);
    add(fmt::format("_sum{{route=\"{}\"}}", route), counts.seconds);
    add(fmt::format("_count{{route=\"{}\"}}", route), counts.count);
  }
  start("termwise_characters_total", "counter", "Characters of source text that were translated.");
  add("", characters_);
  start("termwise_terms_total", "counter", "Glossary terms that were found, by how they were written.");
  for (size_t i = 0; i < terms_.size(); ++i)
    add(fmt::format("{{how=\"{}\"}}", kNames<TermUse::How>[i]), terms_[i]);
  return text;
}

}  // namespace termwise::server
