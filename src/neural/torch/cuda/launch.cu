// The one file that nvcc compiles.
#include <cuda_runtime.h>

#include "attention_kernels.h"
#include "row_kernels.h"

namespace termwise::libtorch::cuda {
namespace {

constexpr int kWarpsInBlock = 4;

template <class Arguments>
__global__ void __launch_bounds__(kWarpsInBlock* kLanes) in_warps(const Arguments arguments, int warps) {
  const int warp = blockIdx.x * kWarpsInBlock + threadIdx.x / kLanes;
  if (warp < warps) run(arguments, warp);
}

}  // namespace

const char* launch_on(void* stream, const Kernel& kernel, int warps) {
  const int blocks = (warps + kWarpsInBlock - 1) / kWarpsInBlock;
  const auto start = [&](const auto& arguments) {
    in_warps<<<blocks, kWarpsInBlock * kLanes, 0, static_cast<cudaStream_t>(stream)>>>(arguments, warps);
  };
  std::visit(start, kernel);
  const cudaError_t error = cudaGetLastError();
  return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

}  // namespace termwise::libtorch::cuda
