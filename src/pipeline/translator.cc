#include "termwise/translator.h"

#include <cmath>

#include "base/fail.h"
#include "formats/lines.h"
#include "pipeline/memory_index.h"
#include "pipeline/pipeline.h"
#include "pipeline/pretrained.h"

namespace termwise {
namespace {

constexpr int kWidestSearch = 10000;
constexpr double kHighestLengthPenalty = 4;
// Bounds the working memory.
constexpr size_t kLinesAtOnce = 2000;

struct Opened {
  std::shared_ptr<const LanguagePair> languages;
  std::unique_ptr<const Engine> engine;
  bool is_neural = false;
};

Opened open(const FoundModel& model, const ModelOptions& options) {
  const Manifest& manifest = model.manifest;
  if (manifest.neural) {
    auto engine = open_neural(model, options);
    return {engine->languages(), std::move(engine), true};
  }
  model.check_languages(options);
  const auto languages = manifest.languages(model.folder);
  return {languages,
          std::make_unique<hiero::StatisticalEngine>(manifest.engine_files(model.folder), *languages)};
}

}  // namespace

struct Translator::Parts : Opened {
  Pipeline pipeline;

  explicit Parts(Opened opened) : Opened(std::move(opened)), pipeline(*engine, languages) {}
};

Translator::Translator(const Path& model, const ModelOptions& options)
    : parts_(std::make_shared<const Parts>(open(find_model(model, options), options))) {}

const std::string& Translator::from() const { return parts_->languages->source.tag(); }
const std::string& Translator::to() const { return parts_->languages->target.tag(); }
bool Translator::is_neural() const { return parts_->is_neural; }

std::vector<Translation> Translator::translate(std::span<const Line> lines, const Glossary& glossary,
                                               const TranslateOptions& options) const {
  if (options.beam < 0 || options.beam > kWidestSearch || options.n_best < 1 ||
      options.n_best > kWidestSearch) {
    fail<UsageError>("the beam and the number of best translations are from 1 to {}", kWidestSearch);
  }
  if (std::isnan(options.length_penalty) || options.length_penalty < 0 ||
      options.length_penalty > kHighestLengthPenalty)
    fail<UsageError>("the length penalty is from 0 to {}", kHighestLengthPenalty);
  if (const Matcher* matcher = glossary.matcher())
    check_same_languages("glossary", matcher->languages(), "model", *parts_->languages);
  if (const MemoryIndex* memory = options.memory.index())
    check_same_languages("memory", memory->languages(), "model", *parts_->languages);
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].text.size() > kLongestLine)
      fail("input:{}: the line is longer than the limit of {} MiB", i + 1, kLongestLine >> 20);
    check_utf8(lines[i].text, "input", i + 1);
  }
  std::vector<Translation> translations;
  translations.reserve(lines.size());
  with_threads(options.threads, [&] {
    while (translations.size() < lines.size()) {
      const size_t count = std::min(kLinesAtOnce, lines.size() - translations.size());
      std::ranges::move(
          parts_->pipeline.translate(lines.subspan(translations.size(), count), glossary, options),
          std::back_inserter(translations));
    }
  });
  return translations;
}

}  // namespace termwise
