#include "server/models.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/fail.h"

namespace termwise::server {
namespace {

// 0 for another language or script, or for another region where both name one.
int fit(const Language& own, const std::string& code) {
  const std::optional<Language> asked = Language::parse(code);
  const auto names_region = [](const Language& language) {
    return language.standard_tag() != language.code() && language.standard_tag() == language.regional_tag();
  };
  if (!asked || (names_region(own) && names_region(*asked) && own.regional_tag() != asked->regional_tag()))
    return 0;
  return own.fit(code);
}

std::set<std::string> pairs_of(const std::vector<Model>& models) {
  std::set<std::string> pairs;
  for (const Model& model : models)
    pairs.insert(model.languages.source.tag() + ':' + model.languages.target.tag());
  return pairs;
}

// Throws Error if the file has nothing in these languages.
using Read = std::function<void(const Path& path, const std::string& from, const std::string& to)>;

// A table that does not name its languages can be read as any, even as two that do not exist.
bool names_languages(const Path& path, const Read& read) {
  try {
    read(path, "qaa", "qab");
    return false;
  } catch (const Error&) {
    return true;
  }
}

// The files of each model, in their order.
std::vector<std::vector<Path>> deal_out(const std::vector<ForPair>& files, const std::vector<Model>& models,
                                        const Read& read, const Options& options) {
  std::vector<std::vector<Path>> dealt(models.size());
  for (const auto& [path, from, to] : files) {
    const bool must_tell = from.empty() && pairs_of(models).size() > 1;
    if (must_tell && !names_languages(path, read)) {
      fail<UsageError>("{0}: the file does not name its languages; give them, as in {1}={0}", path.string(),
                       *pairs_of(models).begin());
    }
    std::vector<std::string> causes;
    size_t users = 0;
    for (size_t i = 0; i < models.size(); ++i) {
      const LanguagePair& own = models[i].languages;
      if (!from.empty() && (fit(own.source, from) == 0 || fit(own.target, to) == 0)) continue;
      try {
        if (must_tell) read(path, own.source.tag(), own.target.tag());
        dealt[i].push_back(path);
        ++users;
      } catch (const Error& error) {
        causes.push_back(fmt::format("{} (so it is not used from {} to {})", error.what(), own.source.tag(),
                                     own.target.tag()));
      }
    }
    if (users == 0 && causes.empty())
      fail<UsageError>("{}: there is no model from {} to {}", path.string(), from, to);
    if (users == 0) fail("{}", causes[0]);
    std::ranges::for_each(causes, options.on_note);
  }
  return dealt;
}

Model open_model(const ForPair& named, const Options& options) {
  const Translator translator(named.path,
                              {named.from, named.to, options.precision, options.device, options.on_progress});
  // Clients are not told where it is kept.
  const Path folder = std::filesystem::weakly_canonical(std::filesystem::absolute("." / named.path));
  return {named.path.empty() ? "opus-mt" : folder.filename().string(),
          translator,
          {Language(named.from.empty() ? translator.from() : named.from),
           Language(named.to.empty() ? translator.to() : named.to)}};
}

}  // namespace

std::vector<Model> open_models(const Options& options) {
  std::vector<Model> models;
  std::set<std::array<std::string, 3>> seen;
  for (const ForPair& named : options.models) {
    Model& model = models.emplace_back(open_model(named, options));
    while (!seen.insert({model.name, model.languages.source.tag(), model.languages.target.tag()}).second)
      model.name += '+';
  }
  const TableOptions of_memories{.encoding = options.tables.encoding};
  const auto glossaries = deal_out(
      options.glossaries, models,
      [&](const Path& path, const auto& from, const auto& to) {
        Glossary::read({path}, {from, to, options.tables});
      },
      options);
  const auto memories = deal_out(
      options.memories, models,
      [&](const Path& path, const auto& from, const auto& to) {
        Memory::read({path}, from, to, of_memories);
      },
      options);
  for (size_t i = 0; Model& model : models) {
    const std::string& from = model.languages.source.tag();
    const std::string& to = model.languages.target.tag();
    model.glossary = Glossary::read(glossaries[i], {from, to, options.tables, options.keep});
    model.memory = Memory::read(memories[i++], from, to, of_memories);
    // Options that the model refuses then stop the start, and not every request.
    model.translator.translate(std::array{Line{}}, {}, {.beam = options.beam});
    std::ranges::for_each(model.glossary.notes(), options.on_note);
    std::ranges::for_each(model.memory.notes(), options.on_note);
  }
  return models;
}

const Model& Wish::choose(const std::vector<Model>& models) const {
  const Model* best = nullptr;
  std::tuple<int, int, bool> best_rank;
  std::set<std::string> sources;
  for (const Model& model : models) {
    const int target = fit(model.languages.target, to);
    const int source = from.empty() ? 1 : fit(model.languages.source, from);
    if (target == 0 || source == 0 || (!name.empty() && name != model.name)) continue;
    sources.insert(model.languages.source.code());
    const std::tuple rank(target, source, prefers_neural == model.translator.is_neural());
    if (rank > best_rank) best = &model, best_rank = rank;
  }
  if (best == nullptr) {
    fail("there is no model {}for these languages; the server translates {}",
         name.empty() ? "" : "of this name ", fmt::join(pairs_of(models), ", "));
  }
  if (sources.size() > 1)
    fail("the server does not detect languages; name the source, which may be {}",
         fmt::join(sources, " or "));
  return *best;
}

}  // namespace termwise::server
