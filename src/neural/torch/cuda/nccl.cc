// Moving tensors between GPUs. The host never waits: NCCL works on a stream of its own, which is tied to the
// main one by events.
#include <ATen/cuda/CUDAEvent.h>
#include <nccl.h>

#include "gpu.h"

namespace termwise::libtorch::cuda {
namespace {

using c10::cuda::CUDAStream;

void check(ncclResult_t result) {
  TORCH_CHECK(result == ncclSuccess, "NCCL failed: ", ncclGetErrorString(result),
              "; give each rank a GPU of its own, or set NCCL_DEBUG=WARN to see the cause");
}

// What is asked of `later` from now on waits for what was asked of `earlier` so far.
void order(const CUDAStream& earlier, const CUDAStream& later) {
  at::cuda::CUDAEvent event;
  event.record(earlier);
  event.block(later);
}

class NcclRanks final : public Ranks {
 public:
  NcclRanks(mpi::World& world, int rank) : Ranks(world, rank) {
    ncclUniqueId id{};
    if (leads()) check(ncclGetUniqueId(&id));
    follow(id);
    check(ncclCommInitRank(&all_, size(), id, rank));
  }
  NcclRanks(const NcclRanks&) = delete;
  NcclRanks& operator=(const NcclRanks&) = delete;
  // After a failure it could wait for ever, and so keep the job from ending.
  ~NcclRanks() override {
    if (std::uncaught_exceptions() == 0) ncclCommDestroy(all_);
  }

  void sum(const Tensor& values) override {
    order(main_, own_);
    check(
        ncclAllReduce(values.data_ptr(), values.data_ptr(), values.numel(), ncclFloat, ncclSum, all_, own_));
    order(own_, main_);
  }

  void start_sum(const Tensor& values, int owner) override {
    order(main_, own_);
    check(ncclReduce(values.data_ptr(), values.data_ptr(), values.numel(), ncclFloat, ncclSum, owner, all_,
                     own_));
  }
  void poll() override {}
  void finish_sums() override { order(own_, main_); }

  void share(const Tensor& values, std::span<const int64_t> edges) override {
    order(main_, own_);
    check(ncclGroupStart());
    for (size_t owner = 0; owner + 1 < edges.size(); ++owner) {
      float* part = values.data_ptr<float>() + edges[owner];
      check(ncclBroadcast(part, part, edges[owner + 1] - edges[owner], ncclFloat, owner, all_, own_));
    }
    check(ncclGroupEnd());
    order(own_, main_);
  }

 private:
  CUDAStream main_ = c10::cuda::getCurrentCUDAStream();
  CUDAStream own_ = c10::cuda::getStreamFromPool(true);
  ncclComm_t all_ = nullptr;
};

}  // namespace

std::unique_ptr<Ranks> nccl_ranks(mpi::World& world, int rank) {
  return std::make_unique<NcclRanks>(world, rank);
}

}  // namespace termwise::libtorch::cuda
