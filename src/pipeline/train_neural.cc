// The recipe of the neural engine, from nothing or from a base model. A stage is finished when its file
// exists.
#include <malloc.h>

#include "base/fail.h"
#include "base/strings.h"
#include "mining/miner.h"
#include "neural/directions.h"
#include "neural/neural_engine.h"
#include "neural/training/bpe.h"
#include "neural/training/curve.h"
#include "neural/training/presets.h"
#include "pipeline/lessons.h"
#include "pipeline/pretrained.h"
#include "pipeline/training_run.h"
#include "pipeline/work_folder.h"

namespace termwise {
namespace {

using std::filesystem::exists;

// In pieces, for either side.
constexpr size_t kLongestPair = 250;
// Of the dev pairs, those whose loss is followed while training.
constexpr size_t kMostWatched = 500;
// The versions of a corpus hold about this many pairs together, and a larger one is annotated in such parts.
constexpr size_t kVariedPairs = 500'000;
// The share of a device's speed at matrix products that training reaches.
constexpr double kEfficiency = 0.5;
// Translating a dev pair takes as long as this many operations of the trainer, for each parameter.
constexpr double kScoringOperations = 1000;
constexpr double kCoreSpeed = 1e11;
constexpr std::string_view kUntrainedFile = "untrained.bin";

neural::Annotation annotation_for(const TrainOptions& options) {
  std::optional<neural::Annotation> annotation = neural::parse_annotation(options.annotation);
  if (!annotation)
    fail<UsageError>("there is no annotation \"{}\"; use BASE, T, R, TR, TM, RE, ME or TME",
                     options.annotation);
  annotation->general = annotation->shows_terms() && !options.glossary_only;
  return *annotation;
}

class Recipe {
 public:
  Recipe(const TrainOptions& options, const mpi::Launch& launch)
      : options_(options),
        run_(options),
        annotation_(annotation_for(options)),
        manifest_{.from = options.from, .to = options.to, .neural = true},
        languages_(manifest_.languages(korean::Lexicon::installed())),
        ranks_(launch.size),
        trainer_(options.device, launch),
        folder_(options) {}

  TrainResult run() {
    read();
    neural::Parameters parameters = starting_point();
    const neural::Subwords subwords(file(neural::kSubwordsFile));
    const neural::Direction direction =
        neural::choose_direction(subwords, options_.base.value_or(options_.out), options_.from, options_.to);
    drop_unfit(subwords);
    neural::Job job = neural::plan_job(parameters.shape, means_, options_);
    job.pairs = data_.corpus.size();
    if (!exists(file(neural::kTrainingFile))) write_lessons(job, subwords, direction.prompt);
    data_.corpus = std::vector<SegmentPair>();
    ::malloc_trim(0);
    parameters.write_floats(file(neural::kStartFile));
    learn(job, parameters);

    options_.on_progress("scoring", 0);
    neural::write_weights(file(neural::kWeightsFile), parameters, subwords.writable(parameters.shape), false);
    const neural::NeuralEngine engine(folder_.path(), options_.out, options_.from, options_.to);
    const TrainResult result = score_on_dev(engine, languages_, job.pairs, data_.dev);
    parameters.write(file(neural::kParametersFile));
    for (const std::string_view name :
         {neural::kWeightsFile, neural::kSubwordsFile, neural::kParametersFile, neural::kCurveFile})
      manifest_.files.emplace_back(name);
    folder_.publish(manifest_);
    return result;
  }

 private:
  Path file(std::string_view name) const { return folder_.path() / name; }

  void read() {
    if (options_.base) base_.emplace(*options_.base, ModelOptions{.on_progress = options_.on_progress});
    data_ = read_raw_data(options_, *languages_, run_.stage("reading"));
    if (!options_.dev) data_.dev = std::move(data_.held_out);
    // The schedule, the device and the threads may change from one try to the next.
    const std::string settings =
        fmt::format("neural {} {} {} {} {} {} {} {} {}", TERMWISE_VERSION, neural::kProtocolVersion,
                    options_.from, options_.to, options_.seed, std::to_underlying(options_.preset),
                    neural::name_of(annotation_), annotation_.general, base_ ? base_->fingerprint() : 0);
    if (folder_.resume(checksum(settings, data_.fingerprint)))
      options_.on_note("going on from the last checkpoint");
    for (const SegmentPair& pair : data_.corpus) {
      means_.source_pieces += 1 + pair.source.size() / 4;
      means_.target_pieces += 1 + pair.target.size() / 4;
    }
    means_.has_gpu = options_.device != "cpu";
    if (options_.max_minutes)
      means_.operations = kEfficiency * ranks_ * trainer_.speed() * 60 * *options_.max_minutes;
  }

  neural::Parameters starting_point() {
    if (exists(file(kUntrainedFile))) return neural::Parameters(file(kUntrainedFile));
    neural::Parameters parameters;
    if (base_) {
      run_.stage("reading the base model");
      parameters = base_->read(folder_.path(), false);
      neural::add_annotation(parameters, annotation_, neural::Subwords(file(neural::kSubwordsFile)));
    } else {
      const Preset preset =
          options_.preset == Preset::kDefault ? neural::choose_preset(means_) : options_.preset;
      options_.on_note(fmt::format("training the {} preset", neural::name_of(preset)));
      run_.stage("learning subwords");
      neural::Architecture shape = neural::shape_of(preset);
      shape.annotation = annotation_;
      neural::learn_subwords(data_.corpus, neural::merges_of(preset), {options_.from, options_.to},
                             folder_.path(), shape);
      Random random(options_.seed);
      parameters = neural::random_parameters(shape, random);
    }
    parameters.write(file(kUntrainedFile));
    return parameters;
  }

  void drop_unfit(const neural::Subwords& subwords) {
    enum Fault : uint8_t { kNone, kTooLong, kMismatched, kUnwritable };
    std::vector<SegmentPair>& pairs = data_.corpus;
    std::vector<Fault> faults(pairs.size());
    std::vector<std::pair<size_t, size_t>> sizes(pairs.size());
    parallel_for(pairs.size(), [&](size_t i) {
      const size_t source = subwords.read(pairs[i].source).size();
      const neural::Pieces target = subwords.write(pairs[i].target, true);
      sizes[i] = {source, target.size()};
      if (contains(target, subwords.target_unknown())) faults[i] = kUnwritable;
      if (is_mismatched(pairs[i], source, target.size())) faults[i] = kMismatched;
      if (std::max(source, target.size()) > kLongestPair) faults[i] = kTooLong;
    });
    std::vector<SegmentPair> kept;
    means_.source_pieces = means_.target_pieces = 0;
    for (size_t i = 0; i < pairs.size(); ++i) {
      if (faults[i] != kNone) continue;
      kept.push_back(std::move(pairs[i]));
      means_.source_pieces += sizes[i].first + 1;
      means_.target_pieces += sizes[i].second + 1;
    }
    pairs = std::move(kept);
    const std::string dropped = fmt::format(
        "dropped {} empty, {} duplicate, {} mismatched, {} over {} pieces and {} that the model cannot write",
        data_.empty, data_.duplicate, std::ranges::count(faults, kMismatched),
        std::ranges::count(faults, kTooLong), kLongestPair, std::ranges::count(faults, kUnwritable));
    if (pairs.empty()) fail("{}: the corpus has no usable pair ({})", options_.corpora[0].string(), dropped);
    options_.on_note(fmt::format("training on {} of {} pairs; {}", pairs.size(), data_.read, dropped));
  }

  // The user's glossary, or else one that is mined.
  TermFinder term_finder(std::span<const SegmentPair> pairs,
                         std::optional<mining::AlignedCorpus>& aligned) const {
    if (!annotation_.shows_terms()) return {};
    if (options_.glossaries.empty() || annotation_.general)
      aligned.emplace(pairs, *languages_, run_.stage("aligning"));
    Glossary glossary = Glossary::read(options_.glossaries, {options_.from, options_.to, options_.tables});
    if (aligned && options_.glossaries.empty()) {
      std::vector<Term> terms;
      for (const mining::MinedTerm& term : mining::mine(*aligned, *languages_, {}, run_.stage("mining")))
        terms.push_back({term.source, term.target});
      glossary = Glossary(std::move(terms), options_.from, options_.to);
    }
    return {pairs, glossary, languages_, aligned && annotation_.general ? &*aligned : nullptr};
  }

  void write_lessons(const neural::Job& job, const neural::Subwords& subwords, const neural::Pieces& prompt) {
    std::vector<SegmentPair> pairs = std::move(data_.corpus);
    for (const SegmentPair& pair : data_.dev) {
      SegmentPair plain{plain_text(pair.source), plain_text(pair.target)};
      const size_t length =
          std::max(subwords.read(plain.source).size(), subwords.write(plain.target, true).size());
      if (length <= kLongestPair && pairs.size() < job.pairs + kMostWatched)
        pairs.push_back(std::move(plain));
    }
    std::optional<mining::AlignedCorpus> aligned;
    const TermFinder finder = term_finder(pairs, aligned);
    const Progress progress = run_.stage("annotating");
    // Only a corpus of one part has several versions.
    const auto write = [&](std::string_view name, Span range, size_t versions) {
      neural::IdWriter ids(file(name));
      size_t annotated = 0;
      for (size_t begin = range.begin; begin < range.end; begin += kVariedPairs) {
        const Span part{begin, std::min(begin + kVariedPairs, range.end)};
        const std::vector<TermPlaces> places = finder.places(part);
        annotated +=
            Lessons(std::span(pairs).subspan(begin, part.size()), places, job.shape, subwords, prompt)
                .write(ids, versions, options_.seed + (begin << 32),
                       part_of(progress, 1.0 * begin / pairs.size(), 1.0 * part.end / pairs.size()));
      }
      ids.commit();
      return annotated;
    };
    const size_t versions =
        annotation_.general ? 1 + std::min<size_t>(neural::epochs_of(job, means_), kVariedPairs / job.pairs)
                            : 1;
    write(neural::kDevFile, {job.pairs, pairs.size()}, 1);
    const double share =
        1.0 * write(neural::kTrainingFile, {0, job.pairs}, versions) / (versions * job.pairs);
    if (annotation_.shows_terms())
      options_.on_note(fmt::format("annotated {:.0f}% of the pairs", 100 * share));
  }

  // What is left for the trainer, once there is time kept to start it, and to score and write its result.
  double seconds_to_learn(const neural::Parameters& parameters) const {
    if (!options_.max_minutes) return 0;
    // Scoring is on this CPU.
    const double speed = means_.has_gpu ? kCoreSpeed * thread_count() : trainer_.speed();
    const double scoring = kScoringOperations * data_.dev.size() * parameters.layout.size / speed;
    const double left =
        60 * *options_.max_minutes - run_.seconds() - 3 - 2e-7 * parameters.layout.size - scoring;
    if (left < 1) fail("{}: no time is left to train; raise --max-minutes", options_.out.string());
    return left;
  }

  void learn(const neural::Job& job, neural::Parameters& parameters) {
    if (ranks_ > 1)
      options_.on_note(
          fmt::format("{} ranks share each update of {} pieces", ranks_, size_t{job.tokens} * job.delay));
    options_.on_progress("training", 0);
    std::vector<neural::Point> curve;
    const auto on_point = [&](const neural::Point& point) {
      curve.push_back(point);
      write_file(file(neural::kCurveFile), neural::draw_curve(curve, !data_.dev.empty()));
      options_.on_note(fmt::format("update {}: loss {:.5f}{}", point.update, point.training,
                                   data_.dev.empty() ? "" : fmt::format(", on dev {:.5f}", point.dev)));
    };
    const neural::Trained trained = trainer_.train(
        job, folder_.path(), seconds_to_learn(parameters),
        {[&](double share) { options_.on_progress("training", share); }, on_point,
         [&](uint64_t update) { options_.on_note(fmt::format("going on from update {}", update)); }});
    options_.on_note(fmt::format(
        "{} updates, at {:.0f} target pieces a second; kept {}", trained.updates, trained.pieces_a_second,
        trained.averaged ? "the average of the last checkpoints" : "the best checkpoint"));
    parameters.read_floats(file(neural::kResultFile));
  }

  const TrainOptions& options_;
  TrainingRun run_;
  neural::Annotation annotation_;
  Manifest manifest_;
  std::shared_ptr<const LanguagePair> languages_;
  int ranks_;
  neural::Trainer trainer_;
  WorkFolder folder_;
  std::optional<ModelSource> base_;
  RawData data_;
  neural::Means means_;
};

}  // namespace

TrainResult train_neural(const TrainOptions& options, const mpi::Launch& launch) {
  if (launch.rank == 0) return Recipe(options, launch).run();
  neural::Trainer(options.device, launch).train({}, WorkFolder::beside(options.out), 0, {});
  return {};
}

}  // namespace termwise
