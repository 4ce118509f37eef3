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

struct Opened {
  std::shared_ptr<const LanguagePair> languages;
  std::unique_ptr<const Engine> engine;
};

Opened open(const FoundModel& model, const ModelOptions& options) {
  const Manifest& manifest = model.manifest;
  if (manifest.neural) {
    auto engine = open_neural(model, options);
    return {engine->languages(), std::move(engine)};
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

std::vector<Translation> Translator::translate(std::span<const Line> lines, const Glossary& glossary,
                                               const TranslateOptions& options) const {
  if (options.beam < 0 || options.beam > kWidestSearch || options.n_best < 1 ||
      options.n_best > kWidestSearch) {
    fail<UsageError>("the beam and the number of best translations are from 1 to {}", kWidestSearch);
  }
  if (std::isnan(options.length_penalty) || options.length_penalty < 0 ||
      options.length_penalty > kHighestLengthPenalty)
    fail<UsageError>("the length penalty is from 0 to {}", kHighestLengthPenalty);
  const auto check = [&](std::string_view what, const LanguagePair& other) {
    const LanguagePair& own = *parts_->languages;
    if (other.source.code() != own.source.code() || other.target.code() != own.target.code()) {
      fail<UsageError>("the {} is from {} to {}, but the model is from {} to {}", what, other.source.tag(),
                       other.target.tag(), from(), to());
    }
  };
  if (const Matcher* matcher = glossary.matcher()) check("glossary", matcher->languages());
  if (const MemoryIndex* memory = options.memory.index()) check("memory", memory->languages());
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].text.size() > kLongestLine)
      fail("input:{}: the line is longer than the limit of {} MiB", i + 1, kLongestLine >> 20);
    check_utf8(lines[i].text, "input", i + 1);
  }
  std::vector<Translation> translations;
  with_threads(options.threads, [&] { translations = parts_->pipeline.translate(lines, glossary, options); });
  return translations;
}

}  // namespace termwise
