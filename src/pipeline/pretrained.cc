#include "pipeline/pretrained.h"

#include <fcntl.h>
#include <sys/file.h>

#include "base/fail.h"
#include "hub/repository.h"
#include "neural/checkpoint/checkpoint.h"
#include "neural/subwords.h"

namespace termwise {
namespace {

namespace fs = std::filesystem;

// The pairs that have no model of their own name.
constexpr auto kOtherNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"en-hr", "en-sla"},
    {"en-lt", "tc-big-en-lt"},
    {"en-lv", "tc-big-en-lv"},
    {"en-nb", "en-gmq"},
    {"en-no", "en-gmq"},
    {"no-en", "gmq-en"},
    {"en-pl", "en-sla"},
    {"en-pt", "tc-big-en-pt"},
    {"en-sl", "en-sla"},
    {"en-tr", "tc-big-en-tr"},
    {"el-en", "tc-big-el-en"},
    {"he-en", "tc-big-he-en"},
    {"lt-en", "tc-big-lt-en"},
    {"nb-en", "gmq-en"},
    {"pt-en", "ROMANCE-en"},
    {"ro-en", "ROMANCE-en"},
});

// The cache has a folder for each checkpoint and precision, and in it one for the checkpoint's present state.
FoundModel converted(const std::string& name, const Path& origin, const neural::Checkpoint& checkpoint,
                     const ModelOptions& options) {
  const bool exact = options.precision == Precision::kFloat32;
  const Path home =
      hub::conversions_folder() / fmt::format("{:.100}-{}-{:08x}", origin.filename().string(),
                                              exact ? "fp32" : "int8", checksum(origin.string()) >> 32);
  const Path folder = home / fmt::format("{:016x}", checkpoint.fingerprint());
  const auto open = [&]() -> std::optional<FoundModel> {
    try {
      return FoundModel{name, folder, Manifest::read(folder)};
    } catch (const Error&) {
      return std::nullopt;
    }
  };
  if (std::optional<FoundModel> model = open()) return *model;

  make_folders(home, "set TERMWISE_CACHE to one that you can write");
  const File lock(home, O_RDONLY | O_DIRECTORY);
  ::flock(lock.descriptor(), LOCK_EX);
  if (std::optional<FoundModel> model = open()) return *model;
  for (const Path& old : std::vector<Path>(fs::directory_iterator(home), {})) fs::remove_all(old);
  options.on_progress("converting the model", 0);
  const ScratchFolder scratch(home);
  const Path work = scratch.path() / "model";
  fs::create_directory(work);
  checkpoint.convert(work, exact);
  const Manifest manifest{.files = {std::string(neural::kWeightsFile), std::string(neural::kSubwordsFile)},
                          .neural = true};
  manifest.write(work);
  fs::rename(work, folder);
  return {name, folder, manifest};
}

std::string published_name(const Language& from, const Language& to) {
  if (from.code() == to.code()) fail<UsageError>("--from and --to name the same language");
  const std::string pair = from.code() + '-' + to.code();
  const auto other = std::ranges::find(kOtherNames, pair, [](const auto& entry) { return entry.first; });
  return fmt::format("Helsinki-NLP/opus-mt-{}", other == kOtherNames.end() ? pair : other->second);
}

}  // namespace

FoundModel find_model(const Path& model, const ModelOptions& options) {
  if (model.empty() && (options.from.empty() || options.to.empty()))
    fail<UsageError>("name a model with --model, or its languages with --from and --to");
  const std::string name =
      model.empty() ? published_name(Language(options.from), Language(options.to)) : model.string();
  if (fs::exists(Path(name) / "config.json") && !Manifest::exists_in(name)) {
    const auto in_folder = [&](const std::vector<std::string>& files) -> std::optional<Path> {
      const auto found = std::ranges::find_if(
          files, [&](const std::string& file) { return fs::is_regular_file(Path(name) / file); });
      return found == files.end() ? std::nullopt : std::optional(Path(name) / *found);
    };
    return converted(name, fs::canonical(name), neural::Checkpoint(name, in_folder), options);
  }
  // A mistyped path under a folder that is here must not be sent to a server.
  if (!model.empty() && (!hub::Repository::is_name(name) || fs::exists(*model.begin())))
    return {name, model, Manifest::read(model)};
  hub::Repository repository(name, options.on_progress);
  const neural::Checkpoint checkpoint(name, [&](const auto& files) { return repository.find(files); });
  return converted(name, name, checkpoint, options);
}

}  // namespace termwise
