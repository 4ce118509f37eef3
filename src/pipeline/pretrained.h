// From what a user calls a model to a Termwise model folder. A checkpoint is downloaded and converted the
// first time.
#pragma once

#include "pipeline/manifest.h"
#include "termwise/translator.h"

namespace termwise {

struct FoundModel {
  std::string name;  // for messages
  Path folder;
  Manifest manifest;
};

FoundModel find_model(const Path& model, const ModelOptions& options);

}  // namespace termwise
