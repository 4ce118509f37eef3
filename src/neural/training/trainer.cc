#include "neural/training/trainer.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <sstream>
#include <utility>

#include "base/fail.h"
#include "base/installation.h"

namespace termwise::neural {
namespace {

constexpr std::string_view kProgram = "termwise-train";

// A running program, whose standard output is read a line at a time. It is killed if it is left running.
class Child {
 public:
  explicit Child(std::vector<std::string> words) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_on_file(kProgram, "start");
    output_.reset(::fdopen(ends[0], "r"));
    const File write_end(ends[1], words[0], "start");
    std::vector<char*> arguments;
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    // By default OpenMP's threads spin for so long that one other busy program slows training tenfold.
    std::string spins = "GOMP_SPINCOUNT=1000";
    std::vector<char*> environment;
    for (char** entry = environ; *entry != nullptr; ++entry) environment.push_back(*entry);
    if (std::getenv("GOMP_SPINCOUNT") == nullptr) environment.push_back(spins.data());
    environment.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    errno = ::posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environment.data());
    ::posix_spawn_file_actions_destroy(&actions);
    if (errno == ENOENT)
      fail("neural training needs the program {}, beside termwise or on PATH; ./run build makes it",
           kProgram);
    if (errno != 0) fail_on_file(words[0], "start");
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (id_ == 0) return;
    ::kill(id_, SIGKILL);
    wait();
  }

  std::optional<std::string> next_line() {
    std::array<char, 4096> line{};
    if (std::fgets(line.data(), line.size(), output_.get()) == nullptr) return std::nullopt;
    return line.data();
  }

  int wait() {
    int status = 0;
    ::waitpid(std::exchange(id_, 0), &status, 0);
    return status;
  }

 private:
  pid_t id_ = 0;
  std::unique_ptr<FILE, int (*)(FILE*)> output_{nullptr, std::fclose};
};

}  // namespace

Trainer::Trainer(std::string device) : device_(std::move(device)) {
  const std::string_view index = device_.starts_with("cuda:") ? std::string_view(device_).substr(5) : "";
  if (device_ != "cpu" && device_ != "cuda" &&
      (index.empty() || index.find_first_not_of("0123456789") != index.npos))
    fail<UsageError>("there is no device {}; use cpu, cuda or cuda:N", device_);
  run({}, [&](const std::string& kind, std::istream& rest) {
    if (kind == "speed") rest >> speed_;
  });
}

Trained Trainer::train(const Path& folder, double seconds, const Progress& progress,
                       const std::function<void(const Point&)>& on_point) const {
  Trained result;
  run({folder.string(), fmt::to_string(seconds)}, [&](const std::string& kind, std::istream& rest) {
    if (double share = 0; kind == "progress" && rest >> share) progress(share);
    if (Point point; kind == "point" && rest >> point.update >> point.training >> point.dev) on_point(point);
    if (kind == "done") rest >> result.updates >> result.pieces_a_second >> result.averaged;
  });
  return result;
}

void Trainer::run(std::vector<std::string> arguments,
                  const std::function<void(const std::string&, std::istream&)>& on_line) const {
  const Path beside = installed_path("bin") / kProgram;
  arguments.insert(arguments.begin(),
                   {std::filesystem::exists(beside) ? beside.string() : std::string(kProgram), device_,
                    std::to_string(thread_count())});
  Child child(std::move(arguments));
  while (const std::optional<std::string> line = child.next_line()) {
    std::istringstream words(*line);
    std::string kind;
    words >> kind >> std::ws;
    if (std::string cause; kind == "error" && std::getline(words, cause)) fail("{}", cause);
    on_line(kind, words);
  }
  const int status = child.wait();
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
    fail(
        "{} was killed, as happens when memory runs out; run the same command to go on from the last "
        "checkpoint, if need be with a smaller --batch-tokens",
        kProgram);
  }
  // The loader's status, when a library is missing.
  if (WIFEXITED(status) && WEXITSTATUS(status) == 127)
    fail("neural training needs PyTorch; install it with: pip install 'termwise[train]'");
  if (status != 0)
    fail("{} failed with {} {}; run the same command to go on from the last checkpoint", kProgram,
         WIFSIGNALED(status) ? "signal" : "status",
         WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
}

}  // namespace termwise::neural
