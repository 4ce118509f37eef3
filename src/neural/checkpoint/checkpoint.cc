#include "neural/checkpoint/checkpoint.h"

#include <fmt/ranges.h>

#include "base/fail.h"
#include "base/strings.h"
#include "neural/checkpoint/architectures.h"

namespace termwise::neural {
namespace {

// Raise it when conversion changes, so that cached models are made again.
constexpr uint64_t kConversionVersion = 3;
constexpr size_t kDeepestJson = 64;

bool is_marian(const Settings& config) { return config.get<std::string>("model_type", "") == "marian"; }

}  // namespace

Settings::Settings(const Path& path) : path_(path) {
  const auto shallow = [](int depth, auto, auto&) { return std::cmp_less(depth, kDeepestJson); };
  json_ = nlohmann::json::parse(MappedFile(path).bytes(), shallow, false);
  if (!json_.is_object())
    fail("{}: the file is not a JSON object; delete it and download or copy it again", path.string());
}

void Settings::refuse(const std::string& key) const {
  if (!json_.contains(key)) fail("{}: has no \"{}\"; use the model's own file", path_.string(), key);
  fail("{}: Termwise cannot use \"{}\": {}; choose another model", path_.string(), key,
       json_[key].dump(-1, ' ', true).substr(0, 80));
}

size_t Settings::size(const std::string& key, size_t most, int64_t fallback) const {
  const PieceId value = id(key, most + 1, fallback);
  if (value == 0) refuse(key);
  return value;
}

PieceId Settings::id(const std::string& key, size_t count, int64_t fallback) const {
  const auto value = get(key, fallback);
  if (value < 0 || std::cmp_greater_equal(value, count)) refuse(key);
  return value;
}

void Conversion::read(const Layout::Affine& affine, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    append(parameters[affine.weight],
           tensors.read(name + ".weight", affine.weight.rows / names.size(), affine.weight.columns));
    if (parameters.shape.biases)
      append(parameters[affine.bias], tensors.read(name + ".bias", 1, affine.bias.columns / names.size()));
  }
}

Checkpoint::Checkpoint(const std::string& name, const Find& find) {
  const auto need = [&](const std::vector<std::string>& names) {
    const std::optional<Path> path = find(names);
    if (!path)
      fail("{}: has no {}; use a whole model in Hugging Face's layout", name, fmt::join(names, " or "));
    return files_[names.size() > 1 ? kWeightsKey : names[0]] = *path;
  };
  const Settings config(need({"config.json"}));
  if (is_marian(config)) {
    if (const std::optional<Path> path = find({"tokenizer_config.json"})) {
      files_["tokenizer_config.json"] = *path;
      if (Settings(*path).get("separate_vocabs", false)) need({"target_vocab.json"});
    }
    for (const char* file : {"vocab.json", "source.spm", "target.spm"}) need({file});
  } else if (is_translating_t5(config)) {
    need({"spiece.model"});
  } else {
    fail(
        "{}: is a model of type \"{}\", which Termwise cannot translate with; use a Marian model, such as "
        "OPUS-MT, or the original T5",
        name, config.get<std::string>("model_type", "unknown"));
  }
  need({"model.safetensors", "pytorch_model.bin"});
}

uint64_t Checkpoint::fingerprint() const {
  uint64_t hash = kConversionVersion;
  for (const auto& [name, path] : files_) {
    hash = checksum(
        fmt::format("{} {} {}", std::filesystem::canonical(path).string(), std::filesystem::file_size(path),
                    std::filesystem::last_write_time(path).time_since_epoch().count()),
        hash);
  }
  return hash;
}

Parameters Checkpoint::read(const Path& folder, bool exact) const {
  const Settings config(files_.at("config.json"));
  const Tensors tensors(files_.at(kWeightsKey));
  Conversion conversion{files_, config, tensors, exact};
  (is_marian(config) ? read_marian : read_t5)(conversion);
  conversion.parameters.complete();

  PieceLists& lists = conversion.pieces;
  const PieceId first = conversion.parameters.shape.source_begin;
  lists.source.insert(lists.source.begin(), first, "");
  lists.source_unknown += first;
  lists.source_end += first;
  for (Direction& direction : lists.directions) {
    for (PieceId& piece : direction.prompt) piece += first;
  }
  if (std::ranges::all_of(lists.target, &std::string::empty))
    fail("{}: shares no piece with the model; use the model's own file",
         files_.at(conversion.target_segmenter).string());
  Subwords::store(folder / kSubwordsFile, lists, files_.at(conversion.source_segmenter),
                  files_.at(conversion.target_segmenter));
  return std::move(conversion.parameters);
}

}  // namespace termwise::neural
