#include "pipeline/settings.h"

#include <fmt/format.h>

#include <algorithm>

namespace termwise {

namespace {

using enum Aligner;

Settings paper_settings(size_t word_models) {
  Settings settings{.aligners = {kDiagonal, kIbm4, kItg, kScfg},
                    .morphemes = {.prior = korean::Prior::kUniform, .grouped = false},
                    .target_order = 3,
                    .start_weights = hiero::untuned_weights(word_models),
                    .unused_features = {hiero::kGaps, hiero::kSwaps, hiero::kUnlinked}};
  for (const hiero::Feature feature : settings.unused_features) settings.start_weights[feature] = 0;
  return settings;
}

// Korean has many short words, in nearly the reverse of the English order. Longer rules, more alignments and
// a model of word classes are worth their time there.
Settings korean_settings(size_t word_models) {
  using namespace hiero;
  Settings settings{.aligners = {kDiagonal, kHmm, kIbm4},
                    .shape = {7, 25},
                    .class_model = true,
                    .start_weights = untuned_weights(word_models)};
  Features& weights = settings.start_weights;
  weights[kLexicalSource] = 1;
  weights[kWords] = 1.2F;
  weights[kGlue] = -0.6F;
  weights[kPassThrough] = -3;
  weights[kLattice] = 2;
  weights[kGaps] = -0.7F;
  for (size_t m = 0; m < word_models; ++m) weights[kLanguageModel + m] *= 0.8F;
  weights[kLanguageModel + word_models] = 0.4F;
  return settings;
}

}  // namespace

Settings settings_for(const TrainOptions& options) {
  const bool from_korean = Language(options.from).code() == "ko";
  const size_t word_models = options.mono.empty() ? 1 : 2;
  Settings settings =
      options.preset == Preset::kPaper ? paper_settings(word_models)
      : from_korean ? korean_settings(word_models)
                    : Settings{.aligners = {kHmm}, .start_weights = hiero::untuned_weights(word_models)};
  if (from_korean) settings.morphemes.segmentation = options.segmentation;
  std::vector<Aligner>& aligners = settings.aligners;
  if (!options.aligners.empty()) aligners = options.aligners;
  std::ranges::sort(aligners, std::greater());
  aligners.erase(std::ranges::unique(aligners).begin(), aligners.end());
  settings.fingerprint = fmt::format("{} {} {} {} {} {} {} {}", TERMWISE_VERSION, options.from, options.to,
                                     options.seed, options.tune, std::to_underlying(options.preset),
                                     std::to_underlying(settings.morphemes.segmentation), options.markers);
  for (const Aligner aligner : aligners)
    settings.fingerprint += fmt::format(" {}", std::to_underlying(aligner));
  return settings;
}

}  // namespace termwise
