// Building a model's language models and recaser. A file that exists is finished, and is kept.
#pragma once

#include "hiero/statistical_engine.h"
#include "pipeline/settings.h"
#include "pipeline/training_data.h"

namespace termwise {

struct LanguageModelStage {
  const TrainingData& data;
  const Text& lower_target;
  const Settings& settings;
  const Language& language;
  lm::Workspace workspace;  // its folder also takes the parts of a mixture
  Progress progress;

  // From the first `pairs` pairs, and all the monolingual text.
  void write(const hiero::EngineFiles& files, size_t pairs) const;
};

Text lower_cased(const Text& text, const Language& language);

}  // namespace termwise
