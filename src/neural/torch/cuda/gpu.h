// What a GPU does in its own way.
#pragma once

#include "../operations.h"
#include "../ranks.h"
#include "../replayer.h"
#include "kernels.h"

namespace termwise::libtorch::cuda {

using Launch = void (*)(const Kernel& kernel, int warps);

// Each step between two matrix products is one of the project's own kernels. LibTorch's own operators do a
// shape that those do not allow.
std::unique_ptr<Operations> fused_operations(const neural::Architecture& shape, at::ScalarType type,
                                             Launch launch);

// The rest exists only in a build with CUDA, and is for the GPU that was given to use_gpu().
void use_gpu(at::Device device);
bool has_bfloat16();
void launch(const Kernel& kernel, int warps);
std::unique_ptr<Replayer> graphs(at::Device device);
std::unique_ptr<Ranks> nccl_ranks(mpi::World& world, int rank);

}  // namespace termwise::libtorch::cuda
