// Requests and responses, as the rest of the server sees them.
#pragma once

#include <map>
#include <stop_token>
#include <string>

#include "base/fail.h"

namespace termwise::server {

struct Request {
  std::string method;
  std::string path;
  std::string query;
  std::map<std::string, std::string, std::less<>> headers;  // by name in lower case
  std::string body;
  std::stop_token stop;  // requested when the client has gone

  // Empty if it is absent.
  std::string_view header(std::string_view name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? std::string_view() : found->second;
  }
};

struct Response {
  int status = 200;
  std::string type;
  std::string body;
  std::map<std::string, std::string> headers;
};

// A request that gets another status than 400, which is what any other Error gets.
class Refusal : public Error {
 public:
  Refusal(int code, const std::string& message) : Error(message), status(code) {}

  int status;
};

template <class... Args>
[[noreturn]] void refuse(int status, fmt::format_string<Args...> format, Args&&... args) {
  throw Refusal(status, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace termwise::server
