#include "pipeline/manifest.h"

#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "base/parallel.h"
#include "base/strings.h"

namespace termwise {
namespace {

using Json = nlohmann::ordered_json;
constexpr std::string_view kName = "manifest.json";
constexpr std::string_view kFormat = "termwise-model";
constexpr std::string_view kStatistical = "statistical";
constexpr std::string_view kNeural = "neural";

std::string digest(std::string_view bytes) { return fmt::format("{:016x}", checksum(bytes)); }

Json describe(const Path& path) {
  const MappedFile file(path);
  return {{"bytes", file.bytes().size()}, {"xxh3", digest(file.bytes())}};
}

// Of all the other members, whatever white space stands between them.
std::string own_digest(Json manifest) {
  manifest.erase("xxh3");
  return digest(manifest.dump());
}

[[noreturn]] void fail_damaged(const Path& path) {
  fail("{}: the file is damaged (its checksum differs); copy or train the model again", path.string());
}

Json parse(const Path& path) { return Json::parse(MappedFile(path).bytes(), nullptr, false); }

void check(const Path& path, const Json& expected) {
  const Json found = describe(path);
  if (found.at("bytes") < expected.at("bytes")) {
    fail("{}: the file is truncated ({} of {} bytes); copy or train the model again", path.string(),
         found.at("bytes").dump(), expected.at("bytes").dump());
  }
  if (found.at("xxh3") != expected.at("xxh3")) fail_damaged(path);
}

}  // namespace

hiero::EngineFiles Manifest::engine_files(const Path& folder, const std::string& prefix) const {
  hiero::EngineFiles result{folder / (prefix + "grammar.bin"),
                            {folder / (prefix + "target.lm")},
                            {folder / (prefix + "recaser.lm"), folder / (prefix + "recaser-shapes.lm")},
                            folder / "weights.txt",
                            {folder / "morphemes.lm", morphemes}};
  if (contains(files, kMonoModel)) result.language_models.push_back(folder / kMonoModel);
  if (contains(files, kClassModel))
    result.language_models.push_back(folder / (prefix + std::string(kClassModel)));
  return result;
}

std::shared_ptr<const LanguagePair> Manifest::languages(const Path& folder) const {
  return std::make_shared<const LanguagePair>(korean::analysed(Language(from), folder),
                                              korean::analysed(Language(to), folder));
}

bool Manifest::exists_in(const Path& folder) {
  return std::filesystem::is_regular_file(folder / kName) &&
         MappedFile(folder / kName).bytes().find(kFormat) != std::string_view::npos;
}

Manifest Manifest::read(const Path& folder) {
  const Path path = folder / kName;
  if (!std::filesystem::is_regular_file(path)) {
    fail_missing(
        "{}: {}; make one with termwise train", folder.string(),
        std::filesystem::exists(folder) ? "not a model, since it has no manifest.json" : "no such model");
  }
  try {
    const Json json = parse(path);
    if (json.at("format") != kFormat) fail("{}: not the manifest of a Termwise model", path.string());
    if (const int version = json.at("version"); version > kModelFormatVersion) {
      fail("{}: the model has format {}, newer than this Termwise reads ({}); upgrade Termwise",
           path.string(), version, kModelFormatVersion);
    }
    if (json.at("xxh3") != own_digest(json)) fail_damaged(path);
    if (json.at("engine") != kStatistical && json.at("engine") != kNeural)
      fail("{}: this Termwise has no engine {}; upgrade Termwise", path.string(), json.at("engine").dump());
    Manifest manifest{.from = json.at("from"), .to = json.at("to"), .neural = json.at("engine") == kNeural};
    if (json.contains("morphemes") && Language(manifest.from).code() == "ko") {
      const Json& scheme = json.at("morphemes");
      manifest.morphemes = {scheme.at("lattice") ? Segmentation::kLattice : Segmentation::kBest,
                            scheme.at("lexicon_prior") ? korean::Prior::kLexicon : korean::Prior::kUniform,
                            scheme.at("grouped")};
    }
    for (const auto& file : json.at("files").items()) manifest.files.push_back(file.key());
    parallel_for(manifest.files.size(), [&](size_t i) {
      check(folder / manifest.files[i], json.at("files").at(manifest.files[i]));
    });
    return manifest;
  } catch (const Json::exception&) {
    fail("{}: the file is truncated or damaged; copy or train the model again", path.string());
  }
}

Manifest Manifest::read_statistical(const Path& folder) {
  Manifest manifest = read(folder);
  if (manifest.neural) fail("{}: is a neural model; this command needs a statistical one", folder.string());
  return manifest;
}

void Manifest::write(const Path& folder) const {
  Json json = {{"format", kFormat},
               {"version", kModelFormatVersion},
               {"engine", neural ? kNeural : kStatistical},
               {"from", from},
               {"to", to}};
  if (const auto [segmentation, prior, grouped] = morphemes; segmentation != Segmentation::kNone)
    json["morphemes"] = {{"lattice", segmentation == Segmentation::kLattice},
                         {"lexicon_prior", prior == korean::Prior::kLexicon},
                         {"grouped", grouped}};
  for (const std::string& name : files) json["files"][name] = describe(folder / name);
  json["xxh3"] = own_digest(json);
  write_file(folder / kName, json.dump(2) + '\n');
}

}  // namespace termwise
