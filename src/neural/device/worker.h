// Running termwise-torch, the one program that needs LibTorch.
#pragma once

#include <sys/types.h>

#include <string>

#include "base/files.h"
#include "neural/plain/channel.h"
#include "neural/plain/protocol.h"
#include "termwise/error.h"

namespace termwise::neural {

// The worker has ended, and is of no more use. No message quotes a text.
class DeviceError : public Error {
 public:
  using Error::Error;
};

// Throws unless it is cpu, cuda, cuda:N or kStandInDevice.
void check_device_name(const std::string& device);

// It is killed if it is left running.
class Worker {
 public:
  enum class Task : uint8_t { kTrain, kTranslate };

  Worker(Task task, const std::string& device);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  // These three throw DeviceError if it has failed or ended.
  template <class... Parts>
  void send(const Parts&... parts) {
    try {
      channel_.send(parts...);
    } catch (const Channel::Closed&) {
      // It may have said why.
      reply();
      fail_ended();
    }
  }
  template <class... Parts>
  void receive(Parts&... parts) {
    try {
      channel_.receive(parts...);
    } catch (const Channel::Closed&) {
      fail_ended();
    }
  }
  // The kind of its next message, which is not kError.
  Reply reply();

  // Lets it end by itself.
  void wait();

 private:
  File start(const std::string& device);
  [[noreturn]] void fail_ended();

  Task task_;
  pid_t id_ = 0;
  int status_ = 0;
  File socket_;
  Channel channel_;
};

}  // namespace termwise::neural
