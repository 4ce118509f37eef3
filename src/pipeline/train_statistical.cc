// The recipe of the statistical engine. A stage is finished when its file exists.
#include "base/fail.h"
#include "hiero/training_text.h"
#include "hiero/tuning.h"
#include "hiero/weights.h"
#include "korean/morpheme_sampler.h"
#include "pipeline/language_models.h"
#include "pipeline/segment.h"
#include "pipeline/training_run.h"
#include "pipeline/work_folder.h"

namespace termwise {
namespace {

constexpr ArrayFormat kAlignmentFormat{"alignment", 1};
using std::filesystem::exists;

void write_links(const Path& path, const Rows<align::Link>& links) {
  std::vector<uint32_t> sizes;
  for (size_t s = 0; s < links.size(); ++s) sizes.push_back(static_cast<uint32_t>(links[s].size()));
  ArrayWriter file(path, kAlignmentFormat);
  file.add(sizes);
  file.add(links.items());
  file.commit();
}

Rows<align::Link> read_links(const Path& path) {
  ArrayReader file(path, kAlignmentFormat);
  const std::span<const uint32_t> sizes = file.next<uint32_t>();
  const std::span<const align::Link> items = file.next<align::Link>();
  Rows<align::Link> links;
  for (const uint32_t size : sizes) links.add(items.subspan(links.items().size(), size));
  return links;
}

class Recipe {
 public:
  explicit Recipe(const TrainOptions& options)
      : options_(options),
        run_(options),
        settings_(settings_for(options)),
        manifest_{options.from, options.to, settings_.morphemes},
        languages_(manifest_.languages(korean::Lexicon::installed())),
        folder_(options) {
    if (!options.mono.empty()) manifest_.files.emplace_back(kMonoModel);
    if (settings_.class_model) manifest_.files.emplace_back(kClassModel);
  }

  TrainResult run() {
    const hiero::EngineFiles final_files = manifest_.engine_files(folder_.path());
    read(final_files.segmenter);
    const hiero::EngineFiles tuning_files =
        manifest_.engine_files(folder_.path(), data_.held_out > 0 ? "tuning." : "");
    const size_t tuning_pairs = data_.pairs() - data_.held_out;
    const double before_building = run_.seconds();
    align_and_count(tuning_files, tuning_pairs);
    write_grammar(tuning_files, tuning_pairs, run_.stage("extracting rules"));
    // Adding the dev pairs takes less time than building did.
    tune(tuning_files, data_.held_out > 0 ? run_.seconds() - before_building : 0);
    run_.stage("scoring");
    const TrainResult result = score_on_dev(hiero::StatisticalEngine(tuning_files, *languages_), languages_,
                                            data_.pairs(), data_.dev);
    if (data_.held_out > 0) {
      const Progress progress = run_.stage("adding the dev pairs");
      parallel_invoke({[&] { write_grammar(final_files, data_.pairs(), progress); },
                       [&] { write_language_models(final_files, data_.pairs()); }});
    }
    publish(final_files);
    return result;
  }

 private:
  void read(const hiero::SegmenterFiles& segmenter) {
    RawData raw = read_raw_data(options_, *languages_, run_.stage("reading"));
    if (folder_.resume(checksum(settings_.fingerprint, raw.fingerprint)))
      options_.on_note("going on from the last finished stage");
    if (segmenter.scheme.segmentation != Segmentation::kNone && !exists(segmenter.morphemes)) {
      std::vector<std::string_view> lines;
      for (const SegmentPair& pair : raw.corpus) lines.push_back(pair.source);
      for (const SegmentPair& pair : raw.entries) lines.push_back(pair.source);
      korean::learn_morphemes(*korean::analyser_of(languages_->source), lines, segmenter.scheme.prior,
                              options_.seed, segmenter.morphemes, run_.stage("learning morphemes"));
    }
    source_words_ = std::make_unique<hiero::SourceWords>(languages_->source, segmenter);
    data_ = tokenize_training_data(std::move(raw), options_, *source_words_, languages_->target,
                                   run_.stage("tokenising"));
    lower_target_ = lower_cased(data_.target, languages_->target);
  }

  void align_and_count(const hiero::EngineFiles& files, size_t pairs) {
    const Progress progress = run_.stage("aligning, language models");
    const size_t count = settings_.aligners.size();
    alignments_.resize(count);
    std::vector<double> shares(count);
    std::mutex mutex;
    parallel_queue(count + 1, no_progress, [&](size_t i) {
      if (i == count) return write_language_models(files, pairs);
      const Progress own = [&](double share) {
        const std::scoped_lock lock(mutex);
        shares[i] = share;
        progress(std::reduce(shares.begin(), shares.end()) / static_cast<double>(count));
      };
      const Path path =
          folder_.path() / fmt::format("alignment-{}.bin", std::to_underlying(settings_.aligners[i]));
      const align::Options how{.method = settings_.aligners[i], .seed = options_.seed};
      if (!exists(path))
        write_links(path,
                    hiero::align_training_text(data_.source, lower_target_, data_.known_links, how, own));
      alignments_[i] = read_links(path);
    });
  }

  void write_language_models(const hiero::EngineFiles& files, size_t pairs) const {
    const Progress in_time = [this](double) { run_.check_time(); };
    LanguageModelStage{data_,  lower_target_, settings_, languages_->target, {.folder = folder_.path()},
                       in_time}
        .write(files, pairs);
  }

  void write_grammar(const hiero::EngineFiles& files, size_t pairs, const Progress& progress) const {
    if (exists(files.grammar)) return;
    const Text source = data_.source.head(pairs);
    const Text target = lower_target_.head(pairs);
    const hiero::BitextArrays bitext = hiero::make_bitext(
        source, target, alignments_, hiero::stray_words(target.vocabulary), options_.markers);
    hiero::write_grammar(files.grammar, source.vocabulary, target.vocabulary, bitext.view(),
                         hiero::GrammarLimits::for_corpus(bitext.source.size(), alignments_.size()),
                         settings_.shape, progress);
  }

  void tune(const hiero::EngineFiles& files, double seconds_after) const {
    run_.stage("tuning");
    if (exists(files.weights)) return;
    const Segmenter segmenter(languages_);
    std::vector<hiero::TuningExample> examples;
    for (const SegmentPair& pair : options_.tune ? std::span(data_.dev) : std::span<const SegmentPair>()) {
      const Segment segment = segmenter.analyse({pair.source, {}}, {}, Segmenter::Mode::kLearn);
      if (segment.sentences.empty() || segment.sentences[0].source.tokens.size() > kLongestTrainingSentence)
        continue;
      examples.push_back({segment.sentences[0].source, {plain_text(pair.target)}});
      for (const std::string& reference : pair.more_targets)
        examples.back().references.push_back(plain_text(reference));
    }
    bool cut_short = false;
    const auto on_progress = [&](double share) { options_.on_progress("tuning", share); };
    const auto may_go_on = [&](double needed) {
      return !(cut_short = !run_.has_time(needed + seconds_after));
    };
    const hiero::Models models(files.grammar, files.language_models);
    const hiero::TuningSetup setup{
        models,       *languages_, *source_words_, settings_.start_weights, settings_.unused_features,
        options_.seed};
    write_file(files.weights, hiero::format_weights(hiero::tune(setup, examples, on_progress, may_go_on)));
    if (cut_short) options_.on_note("tuning stopped early to keep the time limit");
  }

  void publish(const hiero::EngineFiles& files) {
    for (const Path& path :
         {files.grammar, files.language_models[0], files.recaser.words, files.recaser.shapes, files.weights})
      manifest_.files.push_back(path.filename());
    if (manifest_.morphemes.segmentation != Segmentation::kNone)
      manifest_.files.push_back(files.segmenter.morphemes.filename());
    // The model takes the lexicon along, so that it needs no other and always analyses alike.
    if (languages_->source.morphology() != nullptr || languages_->target.morphology() != nullptr) {
      for (const std::string_view name : korean::Lexicon::kFiles) {
        write_file(folder_.path() / name, MappedFile(korean::Lexicon::installed() / name).bytes());
        manifest_.files.emplace_back(name);
      }
    }
    folder_.publish(manifest_);
  }

  const TrainOptions& options_;
  TrainingRun run_;
  Settings settings_;
  Manifest manifest_;
  std::shared_ptr<const LanguagePair> languages_;
  WorkFolder folder_;
  std::unique_ptr<hiero::SourceWords> source_words_;
  TrainingData data_;
  Text lower_target_;
  std::vector<Rows<align::Link>> alignments_;
};

}  // namespace

TrainResult train_statistical(const TrainOptions& options) { return Recipe(options).run(); }

}  // namespace termwise
