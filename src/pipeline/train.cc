// Choosing the engine to train, and refusing the options of the other.
#include <cmath>

#include "base/fail.h"
#include "pipeline/training_run.h"

namespace termwise {
namespace {

using Uses = std::initializer_list<std::pair<bool, std::string_view>>;

void refuse(Uses uses, std::string_view remedy) {
  for (const auto& [is_used, option] : uses) {
    if (is_used) fail<UsageError>("{} {}", option, remedy);
  }
}

}  // namespace

TrainResult train(const TrainOptions& options) { return train(options, {}); }

TrainResult train(const TrainOptions& options, const mpi::Launch& launch) {
  if (options.corpora.empty() || options.out.empty())
    fail<UsageError>("training needs a corpus and a folder for the model");
  const TrainOptions usual;
  const bool neural = options.engine ? options.engine == EngineKind::kNeural : options.base.has_value();
  if (neural) {
    refuse({{!options.mono.empty(), "--mono"},
            {!options.aligners.empty(), "--aligner"},
            {options.segmentation != usual.segmentation, "--segmentation"},
            {!options.markers, "--no-markers"},
            {!options.tune, "--no-tune"}},
           "is only for the statistical engine");
    refuse({{options.base && options.preset != usual.preset, "--preset"}},
           "does not go with --base, which has its own size");
    refuse({{options.updates == 0U, "--updates"},
            {options.batch_tokens == 0U, "--batch-tokens"},
            {options.learning_rate && !(*options.learning_rate > 0), "--learning-rate"}},
           "must be above 0");
    refuse({{options.dropout && std::floor(*options.dropout) != 0, "--dropout"}},
           "must be at least 0 and below 1");
  } else {
    refuse({{options.base.has_value(), "--base"},
            {options.preset > Preset::kPaper, "that --preset"},
            {options.annotation != usual.annotation, "--annotation"},
            {options.glossary_only, "--glossary-only"},
            {options.device != usual.device, "--device"},
            {!options.mixed_precision, "--no-mixed-precision"},
            {launch.size > 1, "training on several ranks"},
            {options.updates.has_value(), "--updates"},
            {options.batch_tokens.has_value(), "--batch-tokens"},
            {options.learning_rate.has_value(), "--learning-rate"},
            {options.dropout.has_value(), "--dropout"}},
           "needs --engine neural");
  }
  TrainResult result;
  with_threads(options.threads,
               [&] { result = neural ? train_neural(options, launch) : train_statistical(options); });
  return result;
}

}  // namespace termwise
