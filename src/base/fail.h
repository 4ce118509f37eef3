// Throwing an Error with a formatted message.
#pragma once

#include <fmt/format.h>

#include <cerrno>
#include <stop_token>
#include <string_view>
#include <system_error>

#include "termwise/error.h"

namespace termwise {

template <class Exception = Error, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Exception(fmt::format(format, std::forward<Args>(args)...));
}

// Reports the failure that errno holds, as "PATH: cannot ACTION: CAUSE".
[[noreturn]] inline void fail_on_file(std::string_view path, std::string_view action) {
  const int code = errno;
  throw FileError(code,
                  fmt::format("{}: cannot {}: {}", path, action, std::generic_category().message(code)));
}

template <class... Args>
[[noreturn]] void fail_missing(fmt::format_string<Args...> format, Args&&... args) {
  throw FileError(ENOENT, fmt::format(format, std::forward<Args>(args)...));
}

inline void check_not_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Stopped();
}

}  // namespace termwise
