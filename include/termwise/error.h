// The exceptions that Termwise throws. Each message is one line that names the place and the cause.
#pragma once

#include <stdexcept>
#include <string>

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

// One that the system reports.
class FileError : public Error {
 public:
  FileError(int number, const std::string& message) : Error(message), code(number) {}

  int code;  // as errno has it
};

// The caller asked for the work to stop.
class Stopped : public std::runtime_error {
 public:
  Stopped() : std::runtime_error("stopped") {}
};

}  // namespace termwise
