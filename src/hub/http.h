// The only code that uses the network: asking about a file and downloading it, with libcurl.
#pragma once

#include <optional>
#include <string>

#include "base/files.h"
#include "base/parallel.h"

namespace termwise::hub {

struct Connection {
  std::string token;         // sent only to the first host of a request; may be empty
  std::string certificates;  // a file of trusted ones; may be empty
  long patience = 0;         // seconds without an answer
};

// A transfer that failed before or after the server's status, as when there is no network.
struct Broken {
  std::string cause;
};

class Request {
 public:
  Request(const std::string& url, const Connection& connection);

  // These follow redirections, and return the last status.
  long head();
  // Goes on from the end of `file`, or starts again if the server cannot resume.
  long download(const File& file, uint64_t size, const Progress& progress);

  // From the first answer that has it, or from the last.
  std::optional<std::string> first_header(const char* name) const;
  std::optional<std::string> last_header(const char* name) const { return header(name, -1); }

 private:
  long perform();
  std::optional<std::string> header(const char* name, int answer) const;

  std::unique_ptr<void, void (*)(void*)> curl_;
};

}  // namespace termwise::hub
