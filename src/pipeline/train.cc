// The recipe of the statistical engine. A stage is finished when its file exists.
#include "termwise/train.h"

#include <chrono>

#include "base/fail.h"
#include "hiero/training_text.h"
#include "hiero/tuning.h"
#include "hiero/weights.h"
#include "lm/estimator.h"
#include "metrics/bleu.h"
#include "metrics/chrf.h"
#include "pipeline/pipeline.h"
#include "pipeline/training_data.h"
#include "pipeline/work_folder.h"

namespace termwise {
namespace {

constexpr size_t kLanguageModelOrder = 4;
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
        languages_(std::make_shared<const LanguagePair>(Language(options.from), Language(options.to))),
        folder_(options.out),
        workspace_{.folder = folder_.path()} {}

  TrainResult run() {
    data_ = read_training_data(options_, *languages_, stage("reading"));
    const std::string settings = fmt::format("{} {} {} {} {}", TERMWISE_VERSION, options_.from, options_.to,
                                             options_.seed, options_.tune);
    if (folder_.resume(checksum(settings, data_.fingerprint)))
      options_.on_note("going on from the last finished stage");
    lower_target_ = lower_cased(data_.target);

    const bool with_mono = data_.mono.sentences.size() > 0;
    const hiero::EngineFiles final_files = statistical_files(folder_.path(), with_mono);
    const hiero::EngineFiles tuning_files =
        statistical_files(folder_.path(), with_mono, data_.held_out > 0 ? "tuning." : "");
    const size_t tuning_pairs = data_.pairs() - data_.held_out;
    const double before_building = seconds();
    align_and_count(tuning_files, tuning_pairs);
    write_grammar(tuning_files, tuning_pairs, stage("extracting rules"));
    // Adding the dev pairs takes less time than building did.
    tune(tuning_files, data_.held_out > 0 ? seconds() - before_building : 0);
    const TrainResult result = score(tuning_files);
    if (data_.held_out > 0) {
      const Progress progress = stage("adding the dev pairs");
      parallel_invoke({[&] { write_grammar(final_files, data_.pairs(), progress); },
                       [&] { write_language_models(final_files, data_.pairs()); }});
    }

    Manifest manifest{options_.from, options_.to, {}};
    for (const Path& path :
         {final_files.grammar, final_files.recaser.words, final_files.recaser.shapes, final_files.weights})
      manifest.files.push_back(path.filename());
    for (const Path& path : final_files.language_models) manifest.files.push_back(path.filename());
    folder_.publish(manifest);
    return result;
  }

 private:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }
  bool has_time(double needed) const {
    return !options_.max_minutes || seconds() + needed < 60 * *options_.max_minutes;
  }
  void check_time() const {
    if (!has_time(0))
      fail("{}: out of time; run the same command again to go on from the last finished stage",
           options_.out.string());
  }

  Progress stage(const std::string& name) const {
    options_.on_progress(name, 0);
    return [this, name](double share) {
      check_time();
      options_.on_progress(name, share);
    };
  }

  Text lower_cased(const Text& text) const {
    return text.mapped([&](const std::string& word) { return to_lower(word, languages_->target.code()); });
  }

  void align_and_count(const hiero::EngineFiles& files, size_t pairs) {
    const Progress progress = stage("aligning, language models");
    const Path path = folder_.path() / "alignment.bin";
    parallel_invoke({[&] {
                       if (!exists(path))
                         write_links(path, hiero::align_training_text(data_.source, lower_target_,
                                                                      data_.known_links, progress));
                       links_ = read_links(path);
                     },
                     [&] { write_language_models(files, pairs); }});
  }

  void write_language_models(const hiero::EngineFiles& files, size_t pairs) const {
    const Progress in_time = [this](double) { check_time(); };
    for (size_t i = 0; i < files.language_models.size(); ++i) {
      if (exists(files.language_models[i])) continue;
      lm::write_model(i == 0 ? lower_target_.head(pairs) : lower_cased(data_.mono), kLanguageModelOrder,
                      files.language_models[i], workspace_, in_time);
    }
    if (exists(files.recaser.words)) return;
    const Text cased = data_.target.head(pairs);
    hiero::train_recaser({&cased, &data_.mono}, languages_->target, files.recaser, workspace_, in_time);
  }

  void write_grammar(const hiero::EngineFiles& files, size_t pairs, const Progress& progress) const {
    if (exists(files.grammar)) return;
    const Text source = data_.source.head(pairs);
    const Text target = lower_target_.head(pairs);
    const hiero::BitextArrays bitext =
        hiero::make_bitext(source, target, links_, hiero::stray_words(target.vocabulary));
    hiero::write_grammar(files.grammar, source.vocabulary, target.vocabulary, bitext.view(),
                         hiero::GrammarLimits::for_corpus(bitext.source.size()), progress);
  }

  void tune(const hiero::EngineFiles& files, double seconds_after) const {
    stage("tuning");
    if (exists(files.weights)) return;
    const Segmenter segmenter(languages_);
    std::vector<hiero::TuningExample> examples;
    for (const SegmentPair& pair : options_.tune ? std::span(data_.dev) : std::span<const SegmentPair>()) {
      const Segment segment = segmenter.analyse({pair.source, {}}, {}, Segmenter::Division::kNone);
      if (segment.sentences.empty() || segment.sentences[0].source.tokens.size() > kLongestTrainingSentence)
        continue;
      examples.push_back({segment.sentences[0].source, {plain_text(pair.target)}});
      for (const std::string& reference : pair.more_targets)
        examples.back().references.push_back(plain_text(reference));
    }
    bool cut_short = false;
    const auto on_progress = [&](double share) { options_.on_progress("tuning", share); };
    const auto may_go_on = [&](double needed) { return !(cut_short = !has_time(needed + seconds_after)); };
    const hiero::Models models(files.grammar, files.language_models);
    hiero::write_weights(files.weights,
                         hiero::tune(models, *languages_, examples, options_.seed, on_progress, may_go_on));
    if (cut_short) options_.on_note("tuning stopped early to keep the time limit");
  }

  TrainResult score(const hiero::EngineFiles& files) const {
    stage("scoring");
    if (data_.dev.empty()) return {data_.pairs()};
    std::vector<Line> lines;
    std::vector<Lines> references(1 + data_.dev[0].more_targets.size());
    for (const SegmentPair& pair : data_.dev) {
      lines.push_back({pair.source, {}});
      for (size_t r = 0; r < references.size(); ++r)
        references[r].push_back(r == 0 ? pair.target : pair.more_targets[r - 1]);
    }
    const hiero::StatisticalEngine engine(files, *languages_);
    Lines outputs;
    for (const Translation& translation : Pipeline(engine, languages_).translate(lines, {}, {}))
      outputs.push_back(translation.text());
    return {data_.pairs(), lines.size(),
            corpus_bleu(outputs, references, languages_->target.code(), false).score,
            corpus_chrf(outputs, references, false).score};
  }

  const TrainOptions& options_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::shared_ptr<const LanguagePair> languages_;
  WorkFolder folder_;
  lm::Workspace workspace_;
  TrainingData data_;
  Text lower_target_;
  Rows<align::Link> links_;
};

}  // namespace

TrainResult train(const TrainOptions& options) {
  if (options.corpora.empty() || options.out.empty())
    fail<UsageError>("training needs a corpus and a folder for the model");
  TrainResult result;
  with_threads(options.threads, [&] { result = Recipe(options).run(); });
  return result;
}

}  // namespace termwise
