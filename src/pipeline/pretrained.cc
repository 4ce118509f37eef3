#include "pipeline/pretrained.h"

#include <fcntl.h>
#include <sys/file.h>

#include "base/fail.h"
#include "base/strings.h"
#include "hub/repository.h"
#include "neural/device/worker.h"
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

std::string published_name(const Language& from, const Language& to) {
  if (from.code() == to.code()) fail<UsageError>("--from and --to name the same language");
  const std::string pair = from.code() + '-' + to.code();
  const auto other = std::ranges::find(kOtherNames, pair, [](const auto& entry) { return entry.first; });
  return fmt::format("Helsinki-NLP/opus-mt-{}", other == kOtherNames.end() ? pair : other->second);
}

}  // namespace

void FoundModel::check_languages(const ModelOptions& options) const {
  for (const auto& [given, own] : {std::pair(options.from, manifest.from), {options.to, manifest.to}}) {
    if (!given.empty() && !own.empty() && Language(given).code() != Language(own).code())
      fail<UsageError>("{}: the model translates from {} to {}", name, manifest.from, manifest.to);
  }
}

std::unique_ptr<neural::NeuralEngine> open_neural(const FoundModel& model, const ModelOptions& options) {
  const Manifest& manifest = model.manifest;
  if (!manifest.neural) fail("{}: is a statistical model; this command needs a neural one", model.name);
  model.check_languages(options);
  const bool is_trained = !manifest.from.empty();
  return std::make_unique<neural::NeuralEngine>(
      model.folder, model.name, is_trained ? manifest.from : options.from,
      is_trained ? manifest.to : options.to, options.device, options.precision == Precision::kFloat32);
}

ModelSource::ModelSource(const Path& model, const ModelOptions& options) {
  if (model.empty() && (options.from.empty() || options.to.empty()))
    fail<UsageError>("name a model with --model, or its languages with --from and --to");
  origin_ = name_ =
      model.empty() ? published_name(Language(options.from), Language(options.to)) : model.string();
  if (fs::exists(origin_ / "config.json") && !Manifest::exists_in(origin_)) {
    checkpoint_.emplace(name_, [&](const std::vector<std::string>& files) -> std::optional<Path> {
      const auto found = std::ranges::find_if(
          files, [&](const std::string& file) { return fs::is_regular_file(origin_ / file); });
      return found == files.end() ? std::nullopt : std::optional(origin_ / *found);
    });
    origin_ = fs::canonical(origin_);
  } else if (!model.empty() && (!hub::Repository::is_name(name_) || fs::exists(*model.begin()))) {
    // A mistyped path under a folder that is here must not be sent to a server.
    manifest_ = Manifest::read(model);
    origin_ = fs::canonical(origin_);
  } else {
    hub::Repository repository(name_, options.on_progress);
    checkpoint_.emplace(name_, [&](const auto& files) { return repository.find(files); });
  }
}

std::string_view ModelSource::what_it_is() const {
  return manifest_.neural ? "only a converted copy of a model" : "a statistical model";
}

uint64_t ModelSource::fingerprint() const {
  return checkpoint_ ? checkpoint_->fingerprint() : checksum(MappedFile(origin_ / "manifest.json").bytes());
}

neural::Parameters ModelSource::read(const Path& folder, bool exact) const {
  if (checkpoint_) return checkpoint_->read(folder, exact);
  if (!contains(manifest_.files, neural::kParametersFile))
    fail("{}: is {}; use a checkpoint, or a neural model that termwise train wrote", name_, what_it_is());
  write_file(folder / neural::kSubwordsFile, MappedFile(origin_ / neural::kSubwordsFile).bytes());
  return neural::Parameters(origin_ / neural::kParametersFile);
}

// The cache has a folder for each checkpoint and precision, and in it one for the checkpoint's present state.
FoundModel ModelSource::open(const ModelOptions& options) const {
  neural::check_device_name(options.device);
  // Another device reads the floats, and of the packed weights only their shape.
  const bool needs_floats = options.device != "cpu";
  const bool exact = options.precision == Precision::kFloat32;
  const bool has_floats = checkpoint_ || contains(manifest_.files, neural::kParametersFile);
  if (needs_floats && !has_floats)
    fail<UsageError>("{}: is {}, which runs only on the CPU; leave out --device", name_, what_it_is());
  if (!checkpoint_ && (!exact || !has_floats || needs_floats)) return {name_, origin_, manifest_};
  const Path home = hub::conversions_folder() /
                    fmt::format("{:.100}-{}{}-{:08x}", origin_.filename().string(), exact ? "fp32" : "int8",
                                needs_floats ? "-gpu" : "", checksum(origin_.string()) >> 32);
  const Path folder = home / fmt::format("{:016x}", fingerprint());
  const auto cached = [&]() -> std::optional<FoundModel> {
    try {
      return FoundModel{name_, folder, Manifest::read(folder)};
    } catch (const Error&) {
      return std::nullopt;
    }
  };
  if (std::optional<FoundModel> model = cached()) return *model;

  make_folders(home, "set TERMWISE_CACHE to one that you can write");
  const File lock(home, O_RDONLY | O_DIRECTORY);
  ::flock(lock.descriptor(), LOCK_EX);
  if (std::optional<FoundModel> model = cached()) return *model;
  for (const Path& old : std::vector<Path>(fs::directory_iterator(home), {})) fs::remove_all(old);
  options.on_progress("converting the model", 0);
  const ScratchFolder scratch(home);
  const Path work = scratch.path() / "model";
  fs::create_directory(work);
  const neural::Parameters parameters = read(work, exact);
  neural::write_weights(work / neural::kWeightsFile, parameters,
                        neural::Subwords(work / neural::kSubwordsFile).writable(parameters.shape),
                        exact && !needs_floats);
  Manifest manifest{.from = manifest_.from,
                    .to = manifest_.to,
                    .files = {std::string(neural::kWeightsFile), std::string(neural::kSubwordsFile)},
                    .neural = true};
  if (needs_floats) parameters.write(work / manifest.files.emplace_back(neural::kParametersFile));
  manifest.write(work);
  fs::rename(work, folder);
  return {name_, folder, manifest};
}

}  // namespace termwise
