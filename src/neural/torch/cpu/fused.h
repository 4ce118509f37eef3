// The steps of a Transformer on a CPU, each as one pass of the project's own kernels.
#pragma once

#include "../operations.h"

namespace termwise::libtorch::cpu {

// How matrices are multiplied. With kInt16 they are stored as floats.
enum class Products : uint8_t { kFloat32, kBFloat16, kInt16 };

// LibTorch's own operators, for a shape that the kernels do not allow.
std::unique_ptr<Operations> fused_operations(const neural::Architecture& shape, Products products);

}  // namespace termwise::libtorch::cpu
