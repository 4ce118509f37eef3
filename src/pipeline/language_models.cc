#include "pipeline/language_models.h"

#include <fmt/format.h>

#include "hiero/class_model.h"
#include "hiero/training_text.h"
#include "lm/estimator.h"
#include "lm/mixture.h"
#include "lm/model_writer.h"
#include "pipeline/segment.h"

namespace termwise {
namespace {

constexpr size_t kMonoOrder = 4;
using std::filesystem::exists;

void write_mono_model(const LanguageModelStage& stage, const Path& path) {
  const auto& [data, lower_target, settings, language, workspace, progress] = stage;
  if (data.mono.size() == 1)
    return lm::write_model(lower_cased(data.mono[0], language), kMonoOrder, path, workspace, progress);
  std::vector<lm::Model> models;
  for (const Text& text : data.mono) {
    const Path part = workspace.folder / fmt::format("mono-{}.lm", models.size());
    if (!exists(part)) lm::write_model(lower_cased(text, language), kMonoOrder, part, workspace, progress);
    models.emplace_back(part);
  }
  Text held_out;
  for (const SegmentPair& pair : data.dev)
    held_out.add(hiero::target_words(plain_text(pair.target), language));
  lm::Mixture mixture(models);
  mixture.fit(lower_cased(held_out, language));
  mixture.write(*lm::model_writer(path, workspace), progress);
}

}  // namespace

Text lower_cased(const Text& text, const Language& language) {
  return text.mapped([&](const std::string& word) { return to_lower(word, language.code()); });
}

void LanguageModelStage::write(const hiero::EngineFiles& files, size_t pairs) const {
  const std::vector<Path>& paths = files.language_models;
  if (!exists(paths[0]))
    lm::write_model(lower_target.head(pairs), settings.target_order, paths[0], workspace, progress);
  if (!data.mono.empty() && !exists(paths[1])) write_mono_model(*this, paths[1]);
  if (settings.class_model && !exists(paths.back()))
    hiero::write_class_model(lower_target.head(pairs), paths.back(), workspace, progress);
  if (exists(files.recaser.words)) return;
  const Text cased = data.target.head(pairs);
  std::vector<const Text*> texts{&cased};
  for (const Text& text : data.mono) texts.push_back(&text);
  hiero::train_recaser(texts, language, files.recaser, workspace, progress);
}

}  // namespace termwise
