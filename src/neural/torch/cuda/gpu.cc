#include "gpu.h"

#include <ATen/cuda/CUDAContextLight.h>
#include <c10/cuda/CUDAStream.h>

namespace termwise::libtorch::cuda {

void use_gpu(at::Device device) {
  c10::cuda::set_device(device.index());
  // The default stream cannot be recorded.
  c10::cuda::setCurrentCUDAStream(c10::cuda::getStreamFromPool(false, device.index()));
}

bool has_bfloat16() { return at::cuda::getCurrentDeviceProperties()->major >= 8; }

void launch(const Kernel& kernel, int warps) {
  const char* failure = launch_on(c10::cuda::getCurrentCUDAStream().stream(), kernel, warps);
  TORCH_CHECK(failure == nullptr, "the GPU cannot start a kernel: ", failure);
}

}  // namespace termwise::libtorch::cuda
