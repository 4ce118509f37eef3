#include "device.h"

#include <ATen/Context.h>
#include <ATen/ops/rand.h>

#include <chrono>

#include "../plain/protocol.h"
#include "cpu/fused.h"
#include "cpu/kernels.h"
#include "cuda/gpu.h"

namespace termwise::libtorch {
namespace {

at::Device find_gpu(const std::string& name, const mpi::Launch& launch) {
  const int count = at::getNumGPUs();
  const double index = name == "cuda" ? launch.local_rank % std::max(count, 1) : std::stod(name.substr(5));
  if (index >= count) {
    throw std::runtime_error(
        "there is no device " + name + ": " +
        (count > 0 ? "the last is cuda:" + std::to_string(count - 1)
                   : "there is no GPU, or termwise-torch was built on a LibTorch without CUDA") +
        "; use --device cpu");
  }
  return {at::kCUDA, static_cast<at::DeviceIndex>(index)};
}

}  // namespace

Device::Device(const std::string& name, const mpi::Launch& launch)
    : stands_in_(name == neural::kStandInDevice),
      place_(name.starts_with("cuda") ? find_gpu(name, launch) : at::Device(at::kCPU)) {
#ifdef TERMWISE_CUDA
  if (place_.is_cuda()) cuda::use_gpu(place_);
#endif
}

std::unique_ptr<Operations> Device::operations(const neural::Architecture& shape, bool mixed) const {
#ifdef TERMWISE_CUDA
  if (place_.is_cuda())
    return cuda::fused_operations(shape, mixed && cuda::has_bfloat16() ? at::kBFloat16 : at::kFloat,
                                  cuda::launch);
#endif
#ifdef TERMWISE_FUSED
  const cpu::Products narrow = cpu::has_bfloat16() ? cpu::Products::kBFloat16 : cpu::Products::kInt16;
  if (place_.is_cpu() && !stands_in_)
    return cpu::fused_operations(shape, mixed ? narrow : cpu::Products::kFloat32);
#endif
  return std::make_unique<Operations>(shape,
                                      mixed && (place_.is_cuda() || stands_in_) ? at::kBFloat16 : at::kFloat);
}

std::unique_ptr<Replayer> Device::replayer([[maybe_unused]] const Operations& operations) const {
#ifdef TERMWISE_CUDA
  if (place_.is_cuda() && operations.can_be_replayed()) return cuda::graphs(place_);
#endif
  return std::make_unique<Replayer>(place_);
}

std::unique_ptr<Ranks> Device::ranks(mpi::World& world, int rank) const {
  auto plain = std::make_unique<Ranks>(world, rank);
  at::DeviceType first = place_.type();
  plain->follow(first);
  if (first != place_.type()) throw std::runtime_error("the ranks must all use a GPU, or all the CPU");
  if (place_.is_cpu()) return plain;
#ifdef TERMWISE_NCCL
  return cuda::nccl_ranks(world, rank);
#else
  throw std::runtime_error("several GPUs need a termwise-torch that was built with CUDA and NCCL");
#endif
}

double Device::speed() const {
  using Clock = std::chrono::steady_clock;
  const int64_t size = place_.is_cpu() ? 512 : 8192;
  const std::unique_ptr<Operations> own = operations({}, true);
  const Tensor matrix = at::rand({size, size}, at::device(place_).dtype(own->type()));
  double least = INFINITY;
  for (int i = 0; i < 8; ++i) {
    const Clock::time_point start = Clock::now();
    own->multiply(matrix, matrix)[0][0].item<float>();
    least = std::min(least, std::chrono::duration<double>(Clock::now() - start).count());
  }
  return 2 * std::pow(size, 3) / least;
}

}  // namespace termwise::libtorch
