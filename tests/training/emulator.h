// Runs the GPU's kernels on the CPU. Each lane of a warp is a coroutine, and they meet at each exchange.
#pragma once

#include "cuda/kernels.h"

namespace termwise::libtorch::cuda {

// Fails the test where a GPU would hang or fault: lanes that do not exchange together, or a misaligned
// access.
void emulate(const Kernel& kernel, int warps);

}  // namespace termwise::libtorch::cuda
