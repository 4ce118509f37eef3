#include "run.h"

#include <ATen/Context.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_file.h>

#include <array>
#include <chrono>
#include <cmath>
#include <future>

#include "learner.h"

namespace termwise::libtorch {
namespace {

using Clock = std::chrono::steady_clock;
using neural::Point;
using neural::Reply;

constexpr const char* kCheckpointFile = "checkpoint.bin";
constexpr const char* kBestFile = "best.floats";
constexpr uint32_t kAveraged = 5;
constexpr size_t kMostChecks = 256;
constexpr auto kCheckpointEvery = std::chrono::minutes(2);
// A GPU can come to its next check sooner than a large model's checkpoint is written.
constexpr int64_t kLargeModel = 4'000'000;
constexpr int kTimesASave = 30;
// The host prepares at most this many updates while a GPU works on earlier ones.
constexpr uint64_t kUpdatesAhead = 16;

template <class T>
Bytes bytes_of(T& value) {
  return std::as_writable_bytes(std::span(&value, 1));
}
Bytes bytes_in(const Tensor& tensor) { return {static_cast<std::byte*>(tensor.data_ptr()), tensor.nbytes()}; }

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

struct IdFile {
  Tensor words;
  Examples examples;

  explicit IdFile(const Path& path)
      : words(at::from_file(path.string(), false, std::filesystem::file_size(path) / sizeof(uint32_t),
                            at::kInt)),
        examples({static_cast<const uint32_t*>(words.data_ptr()), static_cast<size_t>(words.numel())}) {}
};

class Run {
 public:
  Run(Path folder, const neural::Job& job, const Device& device, Ranks& ranks, const neural::Channel& channel)
      : folder_(std::move(folder)),
        job_(job),
        ranks_(ranks),
        channel_(channel),
        training_(folder_ / neural::kTrainingFile),
        dev_(folder_ / neural::kDevFile),
        network_(job, device.operations(job.shape, job.mixed_precision), device.place()),
        replayer_(device.replayer(network_.operations())) {
    if (job.pairs == 0 || training_.examples.size() == 0 || training_.examples.size() % job.pairs != 0)
      fail_on_ids();
    if (ranks.leads()) network_.unpack(read_floats(neural::kStartFile));
    const std::array<int64_t, 2> all{0, network_.values().numel()};
    ranks.share(network_.values(), all);
    learner_ = std::make_unique<Learner>(job, network_, ranks, *replayer_);
    if (ranks.leads() && std::filesystem::exists(folder_ / kCheckpointFile)) with_checkpoint(read_parts);
    ranks.follow(at_);
    for (const Tensor& tensor : learner_->state()) ranks.share(tensor, all);
    network_.refresh();
  }

  neural::Trained train(double seconds) {
    for (const Point& point : std::span(at_.points).first(at_.checks)) report(Reply::kPoint, point);
    if (at_.update > 0) report(Reply::kResumed, at_.update);
    const Clock::time_point start = Clock::now();
    const double first_share = at_.share;
    Clock::time_point saved = start;
    Clock::duration saving{};
    std::chrono::duration<double> learning{1e-9};
    size_t pieces = 0;
    while (at_.share < 1 && at_.checks_since_best < job_.patience) {
      const Clock::time_point before = Clock::now();
      pieces += update();
      const std::chrono::duration<double> taken = Clock::now() - start;
      const double by_time = seconds > 0 ? first_share + taken.count() / seconds : 0;
      struct {
        double share;
        bool saves;
      } next{std::clamp(std::max(static_cast<double>(at_.update) / job_.updates, by_time), at_.share, 1.0)};
      const bool may_save = network_.values().numel() < kLargeModel || before > saved + kTimesASave * saving;
      next.saves = before > saved + kCheckpointEvery || (may_save && has_check_before(next.share));
      ranks_.follow(next);
      const bool checks = has_check_before(next.share);
      at_.share = next.share;
      if (checks || next.saves || network_.values().is_cpu() || at_.update % kUpdatesAhead == 0) settle();
      learning += Clock::now() - before;
      if (checks) check();
      if (next.saves) {
        const Clock::time_point began = Clock::now();
        learner_->gather();
        finish_writing();
        if (ranks_.leads()) with_checkpoint(write_parts);
        saved = Clock::now();
        saving = saved - began;
      }
    }
    finish_writing();
    const bool averaged = ranks_.leads() && choose();
    write_floats({neural::kResultFile});
    finish_writing();
    return {at_.update, pieces / learning.count(), averaged};
  }

 private:
  static std::string snapshot(uint32_t check) {
    return "snapshot-" + std::to_string(check % kAveraged) + ".floats";
  }

  bool has_check_before(double share) const {
    return std::floor(share * job_.checks) > std::floor(at_.share * job_.checks);
  }

  template <class T>
  void report(Reply kind, const T& value) const {
    if (ranks_.leads()) channel_.send(kind, value);
  }

  Tensor read_floats(const std::string& name) const {
    Tensor values = at::empty({static_cast<int64_t>(neural::Layout(job_.shape).size)});
    read_parts(folder_ / name, {bytes_in(values)});
    return values;
  }
  // Training goes on meanwhile. The files are whole once finish_writing() has returned.
  void write_floats(std::vector<std::string> names) {
    if (!ranks_.leads()) return;
    Tensor values = network_.packed();
    finish_writing();
    writing_ = std::async(std::launch::async,
                          [folder = folder_, names = std::move(names), values = std::move(values)] {
                            for (const std::string& name : names)
                              write_parts(folder / name, {bytes_in(values)});
                          });
  }
  void finish_writing() {
    if (writing_.valid()) writing_.get();
  }

  // Calls transfer() on the parts of a checkpoint, which it may fill.
  void with_checkpoint(void (*transfer)(const Path&, const std::vector<Bytes>&)) {
    const std::vector<Tensor> tensors = learner_->state();
    std::vector<Tensor> copies;
    std::vector<Bytes> parts{bytes_of(at_)};
    for (const Tensor& tensor : tensors) parts.push_back(bytes_in(copies.emplace_back(tensor.cpu())));
    transfer(folder_ / kCheckpointFile, parts);
    for (size_t i = 0; i < tensors.size(); ++i) tensors[i].copy_(copies[i]);
  }

  [[noreturn]] void fail_diverged() const {
    throw std::runtime_error(
        "training diverged by update " + std::to_string(at_.update) +
        "; run the same command with a lower --learning-rate to go on from the last checkpoint");
  }

  size_t update() {
    // A run that was interrupted then draws the same dropout as one that was not.
    at::manual_seed((job_.seed * 1000003 + ++at_.update) * ranks_.size() + ranks_.rank());
    Batch examples = draw(training_.examples, job_, at_.position);
    size_t pieces = 0;
    for (const Example& example : examples) pieces += example.target.size();
    learner_->update(std::move(examples), at_.update, at_.share);
    at_.pieces += pieces;
    return pieces;
  }

  // Nothing is written before this has passed.
  void settle() {
    const std::optional<double> loss = learner_->take_loss();
    if (!loss) fail_diverged();
    at_.loss += *loss;
    report(Reply::kProgress, at_.share);
  }

  // Smoothed and plain. The smoothed loss follows the quality of translations better.
  std::array<double, 2> dev_loss(Ranks& ranks) {
    Batch all;
    size_t size = 0;
    size_t pieces = 0;
    for (size_t i = 0; i < dev_.examples.size(); ++i) {
      size += all.emplace_back(dev_.examples[i]).size();
      pieces += all.back().target.size();
    }
    const std::vector<Batch> batches =
        deal(std::move(all), (size / job_.tokens / ranks.size() + 1) * ranks.size());
    const Tensor sums = network_.values().new_zeros({2});
    for (size_t i = ranks.rank(); i < batches.size() && !batches[i].empty(); i += ranks.size()) {
      const Loss loss = network_.evaluate(batches[i]);
      sums[0].add_(loss.smoothed);
      sums[1].add_(loss.plain);
    }
    ranks.sum(sums);
    const double count = std::max<size_t>(pieces, 1);
    std::array losses{sums[0].item<double>() / count, sums[1].item<double>() / count};
    ranks.follow(losses);
    return losses;
  }

  void check() {
    const auto [smoothed, plain] = dev_loss(ranks_);
    if (!std::isfinite(smoothed)) fail_diverged();
    const double training = std::exchange(at_.loss, 0) / std::exchange(at_.pieces, 0);
    report(Reply::kPoint, at_.points.at(at_.checks) = {at_.update, training, plain});
    const std::string name = snapshot(at_.checks++);
    ++at_.checks_since_best;
    if (smoothed > at_.best) return write_floats({name});
    write_floats({name, kBestFile});
    at_.best = smoothed;
    at_.checks_since_best = 0;
  }

  // Leaves the best checkpoint in the network, or the average of the last few if that is better, and says
  // which.
  bool choose() {
    const uint32_t count = std::min(at_.checks, kAveraged);
    Tensor sum = read_floats(snapshot(0));
    for (uint32_t i = 1; i < count; ++i) sum += read_floats(snapshot(i));
    network_.unpack(sum.div_(static_cast<double>(count)));
    if (Ranks alone; dev_loss(alone)[0] < at_.best) return true;
    network_.unpack(read_floats(kBestFile));
    return false;
  }

  Path folder_;
  const neural::Job& job_;
  Ranks& ranks_;
  const neural::Channel& channel_;
  IdFile training_;
  IdFile dev_;
  Network network_;
  std::unique_ptr<Replayer> replayer_;
  std::unique_ptr<Learner> learner_;
  Standing at_;
  std::future<void> writing_;
};

}  // namespace

neural::Trained train(const Path& folder, const neural::Job& job, double seconds, const Device& device,
                      Ranks& ranks, const neural::Channel& channel) {
  return Run(folder, job, device, ranks, channel).train(seconds);
}

}  // namespace termwise::libtorch
