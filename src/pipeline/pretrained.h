// From what a user calls a model to a Termwise model folder. A checkpoint is downloaded and converted the
// first time.
#pragma once

#include "neural/checkpoint/checkpoint.h"
#include "neural/neural_engine.h"
#include "pipeline/manifest.h"
#include "termwise/translator.h"

namespace termwise {

struct FoundModel {
  std::string name;  // for messages
  Path folder;
  Manifest manifest;

  // Throws if the manifest names other languages than the options do.
  void check_languages(const ModelOptions& options) const;
};

// A checkpoint, or a folder that Termwise wrote.
class ModelSource {
 public:
  // An empty `model` stands for the published one for the options' languages.
  ModelSource(const Path& model, const ModelOptions& options);

  // Ready to translate with.
  FoundModel open(const ModelOptions& options) const;
  // Changes when the model does.
  uint64_t fingerprint() const;
  // The floats of a neural model. Writes its kSubwordsFile into `folder`. See Checkpoint::read().
  neural::Parameters read(const Path& folder, bool exact) const;

 private:
  // For one without floats.
  std::string_view what_it_is() const;

  std::string name_;
  Path origin_;
  Manifest manifest_;
  std::optional<neural::Checkpoint> checkpoint_;
};

inline FoundModel find_model(const Path& model, const ModelOptions& options) {
  return ModelSource(model, options).open(options);
}

// Throws if the model is not neural, or does not translate between the options' languages.
std::unique_ptr<neural::NeuralEngine> open_neural(const FoundModel& model, const ModelOptions& options);

}  // namespace termwise
