#include "pipeline/training_run.h"

#include "base/fail.h"
#include "metrics/bleu.h"
#include "metrics/chrf.h"
#include "pipeline/pipeline.h"

namespace termwise {

double TrainingRun::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

bool TrainingRun::has_time(double needed) const {
  return !options_.max_minutes || seconds() + needed < 60 * *options_.max_minutes;
}

void TrainingRun::check_time() const {
  if (!has_time(0))
    fail("{}: out of time; run the same command again to go on from the last finished stage",
         options_.out.string());
}

Progress TrainingRun::stage(const std::string& name) const {
  options_.on_progress(name, 0);
  return [this, name](double share) {
    check_time();
    options_.on_progress(name, share);
  };
}

TrainResult score_on_dev(const Engine& engine, const std::shared_ptr<const LanguagePair>& languages,
                         size_t pairs, std::span<const SegmentPair> dev) {
  if (dev.empty()) return {pairs};
  std::vector<Line> lines;
  std::vector<Lines> references(1 + dev[0].more_targets.size());
  for (const SegmentPair& pair : dev) {
    lines.push_back({pair.source, {}});
    for (size_t r = 0; r < references.size(); ++r)
      references[r].push_back(r == 0 ? pair.target : pair.more_targets[r - 1]);
  }
  Lines outputs;
  for (const Translation& translation : Pipeline(engine, languages).translate(lines, {}, {}))
    outputs.push_back(translation.text());
  return {pairs, lines.size(), corpus_bleu(outputs, references, languages->target.code(), false).score,
          corpus_chrf(outputs, references, false).score};
}

}  // namespace termwise
