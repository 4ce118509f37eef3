// The sizes and schedules of neural training, and the choice among them.
#pragma once

#include <optional>

#include "neural/parameters.h"
#include "neural/plain/job.h"
#include "neural/subwords.h"
#include "termwise/train.h"

namespace termwise::neural {

// What there is to train on and with.
struct Means {
  size_t source_pieces = 0;  // these two are estimates for the whole corpus
  size_t target_pieces = 0;
  std::optional<double> operations;  // that the device can do in the time allowed
  bool has_gpu = false;
};

// The largest that the corpus can fill and the time can train.
Preset choose_preset(const Means& means);
std::string_view name_of(Preset preset);
// Without its vocabulary and annotation.
Architecture shape_of(Preset preset);
size_t merges_of(Preset preset);

// Without the number of pairs. The options' own choices come first.
Job plan_job(const Architecture& shape, const Means& means, const TrainOptions& options);
// About how often the job will go through the corpus.
double epochs_of(const Job& job, const Means& means);

// Readies a trained model to learn another annotation.
void add_annotation(Parameters& parameters, const Annotation& annotation, const Subwords& subwords);

}  // namespace termwise::neural
