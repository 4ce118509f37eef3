// An update is about a thousand short kernels, and a search's step a hundred. The host would start them more
// slowly than a GPU ends them.
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDACachingAllocator.h>

#include <list>
#include <map>

#include "gpu.h"

namespace termwise::libtorch::cuda {
namespace {

// Rarer shapes of batch are not recorded.
constexpr size_t kMostRecordings = 128;

class Graphs final : public Replayer {
 public:
  using Replayer::Replayer;

  void run(const Key& key, const Tensor& input, const std::function<void(const Tensor&)>& work) override {
    Recording& recording = recordings_[key];
    if (recording.parts.empty()) {
      // The first run lets the libraries prepare, which they cannot do while they are recorded.
      if (!std::exchange(recording.has_run, true) || recorded_ == kMostRecordings)
        return Replayer::run(key, input, work);
      record(recording, input, work);
    }
    recording.input.copy_(input, true);
    for (Part& part : recording.parts) {
      part.graph.replay();
      if (part.then) part.then();
    }
  }

  // NCCL wants all ranks to record its calls alike, and their batches differ. So it is called between graphs.
  void on_host(const std::function<void()>& action) override {
    if (open_ == nullptr) return action();
    open_->parts.back().graph.capture_end();
    open_->parts.back().then = action;
    begin_part();
  }

 private:
  struct Part {
    at::cuda::CUDAGraph graph;
    std::function<void()> then;
  };
  struct Recording {
    bool has_run = false;
    Tensor input;
    std::list<Part> parts;
  };

  // NCCL's own threads go on calling CUDA meanwhile.
  void begin_part() {
    open_->parts.emplace_back().graph.capture_begin(pool_, cudaStreamCaptureModeThreadLocal);
  }

  void record(Recording& recording, const Tensor& input, const std::function<void(const Tensor&)>& work) {
    // The graphs' pool cannot use what first runs have left in the cache.
    size_t free = 0;
    size_t total = 0;
    C10_CUDA_CHECK(cudaMemGetInfo(&free, &total));
    if (free < total / 4 * 3) c10::cuda::CUDACachingAllocator::emptyCache();
    recording.input = input.to(device_);
    open_ = &recording;
    begin_part();
    work(recording.input);
    std::exchange(open_, nullptr)->parts.back().graph.capture_end();
    ++recorded_;
  }

  // One for all, since recordings run one at a time, and none leaves anything in it.
  at::cuda::MempoolId_t pool_ = at::cuda::graph_pool_handle();
  std::map<Key, Recording> recordings_;
  size_t recorded_ = 0;
  Recording* open_ = nullptr;
};

}  // namespace

std::unique_ptr<Replayer> graphs(at::Device device) { return std::make_unique<Graphs>(device); }

}  // namespace termwise::libtorch::cuda
