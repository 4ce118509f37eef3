// Taking the model's steps on a GPU, through termwise-torch.
#pragma once

#include "neural/stepper.h"

namespace termwise::neural {

// `parameters` is a kParametersFile, and `writable` lists the pieces that the model may write. Products are
// in bfloat16 unless it is `exact`.
Runtime device_runtime(const std::string& device, const Path& parameters, std::span<const PieceId> writable,
                       bool exact);

}  // namespace termwise::neural
