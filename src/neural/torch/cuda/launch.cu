// The one file that nvcc compiles.
#include <cuda_runtime.h>

#include "logit_kernels.h"
#include "row_kernels.h"
#include "tile_kernels.h"

namespace termwise::libtorch::cuda {
namespace {

constexpr int kWarpsInBlock = 4;

// The inner loops are much shorter where these are known, so the usual case is compiled apart.
bool is_usual(const Attention& attention) { return attention.head_size == 64 && attention.query.half; }
__device__ void assume_usual(Attention& attention) {
  attention.head_size = 64;
  attention.query.half = attention.key.half = attention.value.half = attention.out.half = true;
  attention.query_bias.half = attention.value_bias.half = false;
}
bool is_usual(const Activation& how) { return how.kind == Activation::Kind::kRelu && how.product.half; }
__device__ void assume_usual(Activation& how) {
  how.kind = Activation::Kind::kRelu;
  how.product.half = true;
}
bool is_usual(const Score& score) { return score.logits.half; }
__device__ void assume_usual(Score& score) {
  score.logits.half = true;
  score.bias.half = false;
}
bool is_usual(const Choose& choice) { return !choice.logits.half; }
__device__ void assume_usual(Choose& choice) { choice.logits.half = choice.bias.half = false; }
bool is_usual(const Normalize& norm) { return norm.input.half; }
__device__ void assume_usual(Normalize& norm) {
  norm.input.half = norm.product.half = true;
  norm.sum.half = norm.gain.half = norm.stream.half = norm.next_stream.half = norm.bias.half =
      norm.shift.half = false;
}
bool is_usual(const NormalizeBack& norm) { return norm.input.half; }
__device__ void assume_usual(NormalizeBack& norm) {
  norm.input.half = norm.product.half = true;
  norm.sum.half = norm.gain.half = norm.stream.half = norm.next_stream.half = norm.totals.half = false;
}

template <bool IsUsual, class Arguments>
__global__ void __launch_bounds__(kWarpsInBlock* kLanes) in_warps(Arguments arguments, int warps) {
  const int warp = blockIdx.x * kWarpsInBlock + threadIdx.x / kLanes;
  if constexpr (IsUsual) assume_usual(arguments);
  if (warp < warps) run(arguments, warp);
}

template <class Arguments>
void start(cudaStream_t stream, const Arguments& arguments, int warps) {
  const auto kernel = is_usual(arguments) ? in_warps<true, Arguments> : in_warps<false, Arguments>;
  kernel<<<(warps + kWarpsInBlock - 1) / kWarpsInBlock, kWarpsInBlock * kLanes, 0, stream>>>(arguments,
                                                                                             warps);
}

}  // namespace

const char* launch_on(void* stream, const Kernel& kernel, int warps) {
  std::visit([&](const auto& arguments) { start(static_cast<cudaStream_t>(stream), arguments, warps); },
             kernel);
  const cudaError_t error = cudaGetLastError();
  return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

}  // namespace termwise::libtorch::cuda
