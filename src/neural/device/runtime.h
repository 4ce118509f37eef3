// Taking the model's steps on a GPU, through termwise-torch.
#pragma once

#include "neural/stepper.h"

namespace termwise::neural {

// `parameters` is a kParametersFile. Products are in bfloat16 unless it is `exact`.
Runtime device_runtime(const std::string& device, const Path& parameters, const Subwords& subwords,
                       bool exact);

}  // namespace termwise::neural
