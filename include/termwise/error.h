// The exceptions that Termwise throws. Each message is one line that names the place and the cause.
#pragma once

#include <stdexcept>

namespace termwise {

// Bad data, or a file that cannot be read or written.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Options that make no sense, alone or together.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace termwise
