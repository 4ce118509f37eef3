#include "termwise/translator.h"

#include "base/fail.h"
#include "formats/lines.h"
#include "pipeline/manifest.h"
#include "pipeline/pipeline.h"

namespace termwise {
namespace {
constexpr int kWidestSearch = 10000;
}

struct Translator::Parts {
  std::shared_ptr<const LanguagePair> languages;
  hiero::StatisticalEngine engine;
  Pipeline pipeline;

  Parts(const Path& folder, const Manifest& manifest)
      : languages(manifest.languages(folder)),
        engine(manifest.engine_files(folder), *languages),
        pipeline(engine, languages) {}
};

Translator::Translator(const Path& model)
    : parts_(std::make_shared<const Parts>(model, Manifest::read(model))) {}

const std::string& Translator::from() const { return parts_->languages->source.tag(); }
const std::string& Translator::to() const { return parts_->languages->target.tag(); }

std::vector<Translation> Translator::translate(std::span<const Line> lines, const Glossary& glossary,
                                               const TranslateOptions& options) const {
  if (options.beam < 0 || options.beam > kWidestSearch || options.n_best < 1 ||
      options.n_best > kWidestSearch) {
    fail<UsageError>("the beam and the number of best translations are from 1 to {}", kWidestSearch);
  }
  if (const Matcher* matcher = glossary.matcher()) {
    const LanguagePair& own = *parts_->languages;
    const LanguagePair& other = matcher->languages();
    if (other.source.code() != own.source.code() || other.target.code() != own.target.code()) {
      fail<UsageError>("the glossary is from {} to {}, but the model is from {} to {}", other.source.tag(),
                       other.target.tag(), from(), to());
    }
  }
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
