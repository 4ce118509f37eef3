#include "neural/device/worker.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <utility>

#include "base/fail.h"
#include "base/installation.h"
#include "base/parallel.h"
#include "mpi/installed.h"

namespace termwise::neural {
namespace {

constexpr std::string_view kProgram = "termwise-torch";

std::string find_program() {
  if (std::string named = variable("TERMWISE_TORCH"); !named.empty()) return named;
  const Path beside = installed_path("bin") / kProgram;
  return std::filesystem::exists(beside) ? beside.string() : std::string(kProgram);
}

}  // namespace

void check_device_name(const std::string& device) {
  const std::string_view index = device.starts_with("cuda:") ? std::string_view(device).substr(5) : "";
  if (device != "cpu" && device != "cuda" && device != kStandInDevice &&
      (index.empty() || index.find_first_not_of("0123456789") != index.npos))
    fail<UsageError>("there is no device {}; use cpu, cuda or cuda:N", device);
}

Worker::Worker(Task task, const std::string& device)
    : task_(task), socket_(start(device)), channel_(socket_.descriptor()) {}

File Worker::start(const std::string& device) {
  check_device_name(device);
  std::vector<std::string> words{find_program(),
                                 kProtocolVersion,
                                 task_ == Task::kTrain ? "train" : "translate",
                                 device,
                                 std::to_string(thread_count()),
                                 mpi::plug_in_path()};
  std::array ends{-1, -1};
  ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  File own(ends[0], words[0], "start");
  const File other(ends[1], words[0], "start");
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  // By default OpenMP's threads spin for so long that one other busy program slows training tenfold.
  std::string spins = "GOMP_SPINCOUNT=1000";
  std::vector<char*> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) environment.push_back(*entry);
  if (variable("GOMP_SPINCOUNT").empty()) environment.push_back(spins.data());
  environment.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, other.descriptor(), kChannel);
  // What its libraries print must not get among the translations.
  ::posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  errno = ::posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environment.data());
  ::posix_spawn_file_actions_destroy(&actions);
  if (errno == ENOENT && words[0] == kProgram)
    fail("neural training and GPUs need the program {}, beside termwise or on PATH; ./run build makes it",
         kProgram);
  if (errno != 0) fail_on_file(words[0], "start");
  return own;
}

Worker::~Worker() {
  if (id_ != 0) ::kill(id_, SIGKILL);
  wait();
}

void Worker::wait() {
  while (id_ != 0 && ::waitpid(id_, &status_, 0) < 0 && errno == EINTR) continue;
  id_ = 0;
}

Reply Worker::reply() {
  Reply kind{};
  receive(kind);
  if (kind != Reply::kError) return kind;
  std::string cause;
  receive(cause);
  fail<DeviceError>("{}", cause);
}

void Worker::fail_ended() {
  wait();
  // The loader's status, when a library is missing.
  if (WIFEXITED(status_) && WEXITSTATUS(status_) == 127)
    fail<DeviceError>(
        "neural training and GPUs need PyTorch; install it with: pip install 'termwise[train]'");
  const bool trains = task_ == Task::kTrain;
  const std::string_view remedy =
      trains ? "run the same command to go on from the last checkpoint" : "open the model again";
  if (WIFSIGNALED(status_) && WTERMSIG(status_) == SIGKILL)
    fail<DeviceError>("{} was killed, as happens when memory runs out; {}{}", kProgram, remedy,
                      trains ? ", if need be with a smaller --batch-tokens" : "");
  fail<DeviceError>("{} failed with {} {}; {}", kProgram, WIFSIGNALED(status_) ? "signal" : "status",
                    WIFSIGNALED(status_) ? WTERMSIG(status_) : WEXITSTATUS(status_), remedy);
}

}  // namespace termwise::neural
