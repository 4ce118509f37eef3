// HTTP/1.1 on one thread, with the limits that keep slow and greedy clients from holding up others.
#pragma once

#include <functional>
#include <memory>

#include "server/http.h"

namespace termwise::server {

// Called on the listener's thread, so it must not block.
class Handler {
 public:
  using Reply = std::function<void(Response)>;

  virtual ~Handler() = default;

  // Given a request without its body, the most bytes that the body may have. Throws Refusal.
  virtual size_t admit(const Request& request) = 0;
  // `reply` is called once, from any thread. The request lasts until then.
  virtual void answer(Request& request, Reply reply) = 0;
  virtual Response refusal(const Request& request, const Refusal& cause) = 0;
};

class Listener {
 public:
  // Takes the address, so that a mistake in it shows at once. Port 0 is any free one.
  Listener(const std::string& host, uint16_t port);
  ~Listener();

  bool is_loopback() const;
  // Calls on_ready(url) once it listens. After SIGTERM or SIGINT it finishes the requests that have begun,
  // and returns; a second signal ends the program at once.
  void run(Handler& handler, const std::function<void(const std::string&)>& on_ready);

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace termwise::server
