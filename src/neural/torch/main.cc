// termwise-train DEVICE THREADS [FOLDER SECONDS]
//
// Runs the job in FOLDER (see plain/job.h), and goes on from its checkpoint if there is one. SECONDS is the
// time for the whole run, or 0 for no limit. Without a folder, it times the device.
#include <ATen/Context.h>
#include <ATen/Functions.h>
#include <ATen/Parallel.h>
#include <malloc.h>
#include <sys/prctl.h>

#include <array>
#include <chrono>
#include <cmath>
#include <csignal>
#include <iostream>

#include "optimizer.h"
#include "storage.h"

namespace termwise::training {
namespace {

using Clock = std::chrono::steady_clock;

constexpr const char* kCheckpointFile = "checkpoint.bin";
constexpr const char* kBestFile = "best.floats";
constexpr uint32_t kAveraged = 5;
constexpr size_t kMostChecks = 256;
constexpr auto kCheckpointEvery = std::chrono::minutes(2);

template <class... Words>
void say(const char* kind, const Words&... words) {
  std::cout << kind;
  ((std::cout << ' ' << words), ...) << '\n' << std::flush;
}

template <class T>
Bytes bytes_of(T& value) {
  return std::as_writable_bytes(std::span(&value, 1));
}
Bytes bytes_in(const Tensor& tensor) { return {static_cast<std::byte*>(tensor.data_ptr()), tensor.nbytes()}; }

struct Point {
  uint64_t update;
  float training;  // these two are in nats for a piece
  float dev;
};

// Where a run stands.
struct Standing {
  uint64_t update = 0;
  uint64_t position = 0;
  double share = 0;
  double loss = 0;  // these two are sums since the last check
  double pieces = 0;
  double best = INFINITY;
  uint32_t checks_since_best = 0;
  uint32_t checks = 0;
  std::array<Point, kMostChecks> points{};
};

class IdFile {
 public:
  IdFile(const Path& path, const neural::Architecture& shape) {
    const int64_t size = std::filesystem::file_size(path) / sizeof(uint32_t);
    if (size == 0) return;
    words_ = at::from_file(path.string(), false, size, at::kInt);
    examples =
        parse_examples({static_cast<const uint32_t*>(words_.data_ptr()), static_cast<size_t>(size)}, shape);
  }

  std::vector<Example> examples;

 private:
  Tensor words_;
};

size_t target_pieces(const std::vector<Batch>& batches) {
  size_t pieces = 0;
  for (const Batch& batch : batches) {
    for (const Example& example : batch) pieces += example.target.size();
  }
  return pieces;
}

std::unique_ptr<Operations> operations_for(const neural::Job& job, at::Device device) {
#ifdef TERMWISE_FUSED
  const Precision mixed = cpu_has_bfloat16() ? Precision::kBFloat16 : Precision::kInt16;
  if (device.is_cpu()) return fused_operations(job.shape, job.mixed_precision ? mixed : Precision::kFloat32);
#endif
  return std::make_unique<Operations>(job.shape,
                                      job.mixed_precision && device.is_cuda() ? at::kBFloat16 : at::kFloat);
}

// Operations a second, in matrix products.
double speed_of(at::Device device) {
  const int64_t size = device.is_cpu() ? 512 : 4096;
  const std::unique_ptr<Operations> operations = operations_for({}, device);
  const Tensor matrix = at::ones({size, size}, at::device(device).dtype(operations->type()));
  double least = INFINITY;
  for (int i = 0; i < 8; ++i) {
    const Clock::time_point start = Clock::now();
    operations->multiply(matrix, matrix)[0][0].item<float>();
    least = std::min(least, std::chrono::duration<double>(Clock::now() - start).count());
  }
  return 2 * std::pow(size, 3) / least;
}

class Run {
 public:
  Run(Path folder, const neural::Job& job, at::Device device)
      : folder_(std::move(folder)),
        job_(job),
        training_(folder_ / neural::kTrainingFile, job.shape),
        dev_file_(folder_ / neural::kDevFile, job.shape),
        dev_(make_batches(dev_file_.examples, job.tokens)),
        network_(job, operations_for(job, device), read_floats(neural::kStartFile).to(device)),
        optimizer_(job, network_) {
    if (job.pairs == 0 || training_.examples.empty() || training_.examples.size() % job.pairs != 0)
      throw std::runtime_error("the token ids do not belong to the job; delete this folder and train again");
    if (std::filesystem::exists(folder_ / kCheckpointFile)) load();
  }

  void train(double seconds) {
    for (const Point& point : std::span(at_.points).first(at_.checks)) report(point);
    Stream stream(training_.examples, job_);
    const Clock::time_point start = Clock::now();
    const double first_share = at_.share;
    Clock::time_point saved = start;
    std::chrono::duration<double> learning{1e-9};
    size_t pieces = 0;
    while (at_.share < 1 && at_.checks_since_best < job_.patience) {
      const Clock::time_point before = Clock::now();
      pieces += update(stream.next(at_.position));
      const Clock::time_point now = Clock::now();
      learning += now - before;
      const double by_time =
          seconds > 0 ? first_share + std::chrono::duration<double>(now - start).count() / seconds : 0;
      const double share =
          std::clamp(std::max(static_cast<double>(at_.update) / job_.updates, by_time), at_.share, 1.0);
      const bool checks =
          std::floor(share * job_.checks) > std::floor(std::exchange(at_.share, share) * job_.checks);
      say("progress", share);
      if (checks) check();
      if (checks || now > saved + kCheckpointEvery) {
        save();
        saved = now;
      }
    }
    const bool averaged = choose();
    write_floats(neural::kResultFile);
    say("done", at_.update, pieces / learning.count(), averaged);
  }

 private:
  static std::string snapshot(uint32_t check) {
    return "snapshot-" + std::to_string(check % kAveraged) + ".floats";
  }
  static void report(const Point& point) { say("point", point.update, point.training, point.dev); }

  Tensor read_floats(const std::string& name) const {
    Tensor values = at::empty({static_cast<int64_t>(neural::Layout(job_.shape).size)});
    read_parts(folder_ / name, {bytes_in(values)});
    return values;
  }
  void write_floats(const std::string& name) const {
    write_parts(folder_ / name, {bytes_in(network_.values().cpu())});
  }
  void set_values(const Tensor& values) {
    network_.values().copy_(values);
    network_.refresh();
  }

  // Calls transfer() on the parts of a checkpoint, which it may fill.
  void with_checkpoint(void (*transfer)(const Path&, const std::vector<Bytes>&)) {
    std::vector<Tensor> tensors = optimizer_.moments();
    tensors.push_back(network_.values());
    std::vector<Tensor> copies;
    std::vector<Bytes> parts{bytes_of(at_)};
    for (const Tensor& tensor : tensors) parts.push_back(bytes_in(copies.emplace_back(tensor.cpu())));
    transfer(folder_ / kCheckpointFile, parts);
    for (size_t i = 0; i < tensors.size(); ++i) tensors[i].copy_(copies[i]);
  }
  void save() { with_checkpoint(write_parts); }
  void load() {
    with_checkpoint(read_parts);
    network_.refresh();
  }

  [[noreturn]] void fail_diverged() const {
    throw std::runtime_error(
        "training diverged at update " + std::to_string(at_.update) +
        "; run the same command with a lower --learning-rate to go on from the last checkpoint");
  }

  size_t update(const std::vector<Batch>& batches) {
    // A run that was interrupted then draws the same dropout as one that was not.
    at::manual_seed(job_.seed * 1000003 + ++at_.update);
    const size_t pieces = target_pieces(batches);
    Tensor sum = at::zeros({}, network_.values().options());
    for (const Batch& batch : batches) sum += network_.learn(batch, 1.0F / pieces).plain;
    const auto loss = sum.item<double>();
    // Only a broken model does so much worse than guessing.
    if (loss / pieces > 4 * std::log(job_.shape.targets) || !optimizer_.step(at_.update, at_.share))
      fail_diverged();
    at_.loss += loss;
    at_.pieces += pieces;
    return pieces;
  }

  // Smoothed and plain. The smoothed loss follows the quality of translations better.
  std::pair<double, double> dev_loss() {
    double smoothed = 0;
    double plain = 0;
    for (const Batch& batch : dev_) {
      const Loss loss = network_.evaluate(batch);
      smoothed += loss.smoothed.item<double>();
      plain += loss.plain.item<double>();
    }
    const double pieces = std::max<size_t>(target_pieces(dev_), 1);
    return {smoothed / pieces, plain / pieces};
  }

  void check() {
    const auto [smoothed, plain] = dev_loss();
    if (!std::isfinite(smoothed)) fail_diverged();
    const float training = std::exchange(at_.loss, 0) / std::exchange(at_.pieces, 0);
    report(at_.points.at(at_.checks) = {at_.update, training, static_cast<float>(plain)});
    write_floats(snapshot(at_.checks++));
    ++at_.checks_since_best;
    if (smoothed > at_.best) return;
    write_floats(kBestFile);
    at_.best = smoothed;
    at_.checks_since_best = 0;
  }

  // Leaves the best checkpoint in the network, or the average of the last few if that is better, and says
  // which.
  bool choose() {
    const uint32_t count = std::min(at_.checks, kAveraged);
    Tensor sum = read_floats(snapshot(0));
    for (uint32_t i = 1; i < count; ++i) sum += read_floats(snapshot(i));
    set_values(sum.div_(static_cast<double>(count)));
    if (dev_loss().first < at_.best) return true;
    set_values(read_floats(kBestFile));
    return false;
  }

  Path folder_;
  const neural::Job& job_;
  IdFile training_;
  IdFile dev_file_;
  std::vector<Batch> dev_;
  Network network_;
  Optimizer optimizer_;
  Standing at_;
};

void run(const std::vector<std::string>& words) {
  if (words.size() != 3 && words.size() != 5)
    throw std::runtime_error("usage: termwise-train DEVICE THREADS [FOLDER SECONDS]");
  const at::Device device(words[1]);
  if (!device.is_cpu() && std::max<int>(device.index(), 0) >= static_cast<int>(at::getNumGPUs())) {
    throw std::runtime_error(
        "there is no device " + words[1] +
        (at::hasCUDA() ? "" : ": there is no GPU, or termwise-train was built on a LibTorch without CUDA") +
        "; use --device cpu");
  }
  at::set_num_threads(std::stoi(words[2]));
  at::parallel_for(0, at::get_num_threads(), 1,
                   [](int64_t, int64_t) { at::globalContext().setFlushDenormal(true); });
  if (words.size() == 3) return say("speed", speed_of(device));
  neural::Job job;
  read_parts(Path(words[3]) / neural::kJobFile, {bytes_of(job)});
  if (job.version != neural::Job::kVersion)
    throw std::runtime_error("termwise and termwise-train are of different versions; build both again");
  Run(words[3], job, device).train(std::stod(words[4]));
}

}  // namespace
}  // namespace termwise::training

int main(int count, char** arguments) {
  using termwise::training::say;
  // It must not outlive the program that holds the folder's lock.
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Each update wants the same memory again, and fresh pages cost more than the arithmetic on them.
  ::mallopt(M_MMAP_MAX, 0);
  ::mallopt(M_TRIM_THRESHOLD, -1);
  try {
    termwise::training::run({arguments, arguments + count});
    return 0;
  } catch (const std::exception& error) {
    const std::string cause = error.what();
    const bool lacks_memory = cause == "std::bad_alloc" || cause.find("out of memory") != std::string::npos ||
                              cause.find("allocate memory") != std::string::npos;
    say("error", lacks_memory ? "out of memory; use a smaller --batch-tokens or --preset"
                              : cause.substr(0, cause.find('\n')));
    return 1;
  }
}
