#include "neural/training/presets.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace termwise::neural {
namespace {

struct Size {
  Preset preset;
  std::string_view name;
  uint32_t width;
  uint32_t heads;
  uint32_t encoder_layers;
  uint32_t decoder_layers;
  size_t merges;
  size_t least_pieces;  // in the target side of a corpus that it is chosen for
  double least_epochs;  // that the time must allow
};

constexpr auto kSizes = std::to_array<Size>({
    {Preset::kTiny, "tiny", 128, 4, 3, 2, 6000, 0, 0},
    {Preset::kSmall, "small", 256, 4, 4, 3, 10000, 300'000, 40},
    {Preset::kBase, "base", 512, 8, 6, 6, 30000, 10'000'000, 10},
    {Preset::kPaper, "paper", 512, 8, 6, 6, 30000, SIZE_MAX, 0},
});

constexpr double kUsualEpochs = 40;
constexpr double kMostEpochs = 150;
constexpr double kTuningEpochs = 3;
constexpr double kFewestUpdates = 400;
// In pieces. The batch fits a GPU of 8 GB.
constexpr size_t kLargestGpuBatch = 16384;
constexpr size_t kLargestGpuUpdate = 65536;

const Size& size_of(Preset preset) { return *std::ranges::find(kSizes, preset, &Size::preset); }

// Forward and backward.
double operations_an_epoch(const Architecture& shape, const Means& means) {
  const double square = 1.0 * shape.width * shape.heads_width();
  const double source = shape.encoder_layers * (4 * square + 2.0 * shape.width * shape.encoder_inner) +
                        shape.decoder_layers * 2 * square;
  const double target = shape.decoder_layers * (6 * square + 2.0 * shape.width * shape.decoder_inner) +
                        1.0 * shape.width * shape.targets;
  return 6 * (source * means.source_pieces + target * means.target_pieces);
}

}  // namespace

Preset choose_preset(const Means& means) {
  Preset chosen = Preset::kTiny;
  for (const Size& size : kSizes) {
    Architecture shape = shape_of(size.preset);
    shape.targets = size.merges;
    // With no time given, a CPU gets what ends within the hour.
    const bool has_time = means.operations
                              ? *means.operations >= size.least_epochs * operations_an_epoch(shape, means)
                              : means.has_gpu;
    if (has_time && means.target_pieces >= size.least_pieces) chosen = size.preset;
  }
  return chosen;
}

std::string_view name_of(Preset preset) { return size_of(preset).name; }
size_t merges_of(Preset preset) { return size_of(preset).merges; }

Architecture shape_of(Preset preset) {
  const Size& size = size_of(preset);
  const bool is_paper = preset == Preset::kPaper;
  return {.width = size.width,
          .heads = size.heads,
          .head_size = size.width / size.heads,
          .encoder_layers = size.encoder_layers,
          .decoder_layers = size.decoder_layers,
          .encoder_inner = 4 * size.width,
          .decoder_inner = 4 * size.width,
          .longest = 256,
          .positions = 512,
          .reach = is_paper ? 0U : 32U,
          .beam = is_paper ? 6U : 4U,
          .embedding_scale = std::sqrt(static_cast<float>(size.width)),
          .attention_scale = std::sqrt(static_cast<float>(size.heads) / size.width),
          .norm_first = !is_paper};
}

double epochs_of(const Job& job, const Means& means) {
  const double planned =
      1.0 * job.updates * job.tokens * job.delay / (means.source_pieces + means.target_pieces);
  return std::min(planned, means.operations.value_or(INFINITY) / operations_an_epoch(job.shape, means));
}

Job plan_job(const Architecture& shape, const Means& means, const TrainOptions& options) {
  Job job{.shape = shape,
          .tokens = 4096,
          .checks = 20,
          .patience = 8,
          .rate = 0.006F,
          .smoothing = 0.1F,
          .clip = 5,
          .decay = 0.05F,
          .mixed_precision = options.mixed_precision,
          .seed = options.seed};
  double epochs = means.operations ? kMostEpochs : kUsualEpochs;
  if (options.base) {
    job.method = Method::kFineTuning;
    job.tokens = 2048;
    job.checks = 8;
    job.patience = 3;
    job.rate = 0.003F;
    job.decay = 2;
    job.dropout = 0.1F;
    job.smoothing = 0;
    epochs = kTuningEpochs;
  } else if (options.preset == Preset::kPaper) {
    job.method = Method::kPaper;
    job.tokens = 4000;
    job.delay = 8;
    job.rate = 0.001F;
    job.decay = 0;
    job.dropout = job.attention_dropout = 0.1F;
  } else {
    job.rate *= std::sqrt(128.0F / shape.width);
    // A GPU wants large batches, as far as a pass over the corpus still has a hundred updates.
    const size_t tokens = std::clamp(std::bit_floor((means.source_pieces + means.target_pieces) / 100),
                                     size_t{4096}, means.has_gpu ? kLargestGpuUpdate : 4096);
    job.tokens = std::min(tokens, kLargestGpuBatch);
    job.delay = tokens / job.tokens;
  }
  if (options.batch_tokens) {
    // The paper's updates keep their size.
    job.delay = job.method == Method::kPaper
                    ? std::max<uint32_t>(job.delay * job.tokens / *options.batch_tokens, 1)
                    : 1;
    job.tokens = *options.batch_tokens;
  }
  job.rate = options.learning_rate.value_or(job.rate);
  const double an_epoch = 1.0 * (means.source_pieces + means.target_pieces) / job.tokens / job.delay;
  job.updates = options.updates.value_or(
      std::max(epochs * an_epoch, options.base ? kFewestUpdates / 4 : kFewestUpdates));
  epochs = epochs_of(job, means);
  if (job.method == Method::kPaper) job.checks = std::clamp(epochs * an_epoch / 100, 20.0, 100.0);
  job.warm_up = std::clamp(epochs * an_epoch / 10, 1.0, job.method == Method::kPaper ? 4000.0 : 200.0);
  // Dropout slows learning, and pays only once the model could learn the corpus by heart.
  if (job.method == Method::kQuick)
    job.dropout = std::clamp(0.1 * std::log2(epochs / 8 * shape.width / 128), 0.0,
                             means.target_pieces > 5'000'000 ? 0.1 : 0.3);
  job.dropout = options.dropout.value_or(job.dropout);
  return job;
}

// A tag starts as a copy of a mark that the model already carries over.
void add_annotation(Parameters& parameters, const Annotation& annotation, const Subwords& subwords) {
  Architecture& shape = parameters.shape;
  const bool has_tags = std::exchange(shape.annotation, annotation).tags;
  if (has_tags) return;
  Dense& table = parameters[parameters.layout.table];
  const std::span<float> bias = parameters[parameters.layout.output_bias][0];
  for (const auto& [tag, mark] :
       {std::pair(Tag::kStart, " ("), {Tag::kJoinedStart, "("}, {Tag::kMiddle, "="}, {Tag::kEnd, ")"}}) {
    const Pieces pieces = subwords.write(mark, mark[0] == ' ');
    const PieceId like = pieces.empty() ? subwords.target_unknown() : pieces.back();
    for (const size_t first : {0U, shape.output_begin})
      std::ranges::copy(table[first + like], table[first + shape.tag(tag)].begin());
    bias[shape.tag(tag)] = bias[like];
  }
}

}  // namespace termwise::neural
