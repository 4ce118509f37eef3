// The translation server.
#pragma once

#include "base/files.h"
#include "termwise/translator.h"

namespace termwise::server {

// Without languages, a model has its own, and a file is for every model whose languages it has.
struct ForPair {
  Path path;
  std::string from;
  std::string to;
};

struct Options {
  // Of two for one pair of languages, the first is the default.
  std::vector<ForPair> models;
  std::vector<ForPair> glossaries;
  std::vector<ForPair> memories;
  std::vector<Path> keep;
  TableOptions tables;
  Precision precision = Precision::kInt8;
  // For the neural models.
  std::string device = "cpu";
  int beam = 0;
  // 0 is one for each core.
  int threads = 0;

  std::string host = "127.0.0.1";
  uint16_t port = 8080;
  Path store;
  // Any address but loopback needs one.
  std::string key;
  // Sites whose pages may call the server.
  std::vector<std::string> origins;

  std::function<void(const std::string& stage, double share)> on_progress;
  // Never told a client's text. Once the server listens, it is called from any thread.
  std::function<void(const std::string&)> on_note;
  std::function<void(const std::string& url)> on_ready;
};

// Until SIGTERM or SIGINT. Throws if a GPU fails meanwhile.
void serve(const Options& options);

}  // namespace termwise::server
