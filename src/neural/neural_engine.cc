#include "neural/neural_engine.h"

#include "base/fail.h"
#include "base/parallel.h"
#include "glossary/verifier.h"
#include "korean/analyser.h"
#include "neural/device/runtime.h"
#include "neural/directions.h"
#include "neural/forcing.h"
#include "neural/parameters.h"
#include "neural/transformer.h"
#include "text/target_sentence.h"

namespace termwise::neural {
namespace {

constexpr int kWidestBeam = 100;
// Past this many pieces, models begin to drop clauses.
constexpr size_t kLongestPart = 150;
// In sentences.
constexpr size_t kShortCall = 24;

struct Job {
  const Part* part;
  std::optional<Forcing> forcing;  // none for a part that is copied
  std::vector<TargetSentence> choices;
};

TargetSentence copy_part(const SourceSentence& sentence, const Part& part) {
  SourceSentence alone{.text = std::string(part.span.in(sentence.text))};
  for (const Slot& slot : part.slots) {
    Span& span = alone.constraints.emplace_back(slot.constraint).span;
    span = {span.begin - part.span.begin, span.end - part.span.begin};
  }
  return copy_sentence(alone);
}

// Joins the choice of this rank for each part, or its last.
TargetSentence join(const SourceSentence& sentence, std::span<const Job> jobs, size_t rank,
                    const LanguagePair& languages) {
  TargetSentence whole{.places = std::vector<Place>(sentence.constraints.size())};
  for (const Job* last = nullptr; const Job& job : jobs) {
    const TargetSentence& choice = job.choices[std::min(rank, job.choices.size() - 1)];
    if (last != nullptr) {
      const std::string_view gap = Span{last->part->span.end, job.part->span.begin}.in(sentence.text);
      whole.text += gap.empty() && last->forcing && job.forcing && languages.target.uses_spaces() ? " " : gap;
    }
    for (size_t s = 0; s < choice.places.size(); ++s) {
      const auto [span, forced] = choice.places[s];
      if (const std::optional<size_t> index = job.part->slots[s].index)
        whole.places[*index] = {span.after(whole.text.size()), forced};
    }
    for (const WordLink& link : choice.links)
      whole.links.push_back({link.source, link.target.after(whole.text.size()), link.weight});
    whole.text += choice.text;
    whole.score += choice.score;
    add_features(whole.features, choice.features);
    last = &job;
  }
  for (size_t c = 0; c < sentence.constraints.size(); ++c) {
    if (sentence.constraints[c].hint && whole.places[c].span.size() == 0)
      whole.places[c].span =
          locate_beside_places(whole, std::span(&sentence.constraints[c], 1), languages.target)[0];
  }
  return whole;
}

}  // namespace

NeuralEngine::NeuralEngine(const Path& folder, const std::string& name, const std::string& from,
                           const std::string& to, const std::string& device, bool exact)
    : weights_(folder / kWeightsFile),
      subwords_(folder / kSubwordsFile),
      direction_(choose_direction(subwords_, name, from, to)),
      languages_(std::make_shared<const LanguagePair>(korean::analysed(Language(direction_.from)),
                                                      korean::analysed(Language(direction_.to)))),
      reader_{subwords_,
              {weights_.get().shape, subwords_},
              *languages_,
              direction_.prompt,
              std::min<size_t>(kLongestPart, weights_.get().shape.longest / 2)},
      batches_(device == "cpu" ? cpu_runtime(weights_.get())
                               : device_runtime(device, folder / kParametersFile, subwords_, exact),
               subwords_) {}

std::pair<Source, Pieces> NeuralEngine::translate_unaided(const SourceSentence& sentence) const {
  std::vector<Part> parts = cut_into_parts(sentence, reader_);
  std::erase_if(parts, [](const Part& part) { return part.words == 0; });
  if (parts.empty()) fail("the sentence has nothing to translate");
  if (parts.size() > 1)
    fail("the sentence is too long to be translated in one go; give at most {} pieces, and fewer terms",
         reader_.longest);
  Task task = Forcing(sentence, parts[0], reader_).task({});
  task.goals = {{.beam = weights().shape.beam}};
  return {task.source, batches_.search(std::span(&task, 1))[0][0].outputs.at(0).pieces};
}

std::vector<std::vector<TargetSentence>> NeuralEngine::translate(const std::vector<SourceSentence>& sentences,
                                                                 const Search& search) const {
  const int beam =
      std::max(search.beam > 0 ? search.beam : static_cast<int>(weights_.get().shape.beam), search.n_best);
  if (beam > kWidestBeam)
    fail<UsageError>("with a neural model, the beam and the number of best translations are at most {}",
                     kWidestBeam);
  std::vector<std::vector<Part>> parts(sentences.size());
  std::vector<std::vector<Job>> jobs(sentences.size());
  parallel_for(sentences.size(), [&](size_t i) {
    parts[i] = cut_into_parts(sentences[i], reader_);
    for (const Part& part : parts[i]) {
      Job& job = jobs[i].emplace_back(&part);
      if (part.words > 0) job.forcing.emplace(sentences[i], part, reader_);
      if (part.words == 0) job.choices = {copy_part(sentences[i], part)};
    }
  });
  std::vector<std::pair<Forcing*, Job*>> open;
  for (std::vector<Job>& of_sentence : jobs) {
    for (Job& job : of_sentence) {
      if (job.forcing) open.emplace_back(&*job.forcing, &job);
    }
  }
  const Batches::Kind kind = open.size() <= kShortCall ? Batches::Kind::kShort : Batches::Kind::kLong;
  while (!open.empty()) {
    std::vector<Task> tasks(open.size());
    parallel_for(open.size(), [&](size_t i) {
      tasks[i] = open[i].first->task({beam, search.n_best, search.length_penalty});
    });
    const std::vector<std::vector<Result>> found = batches_.search(tasks, kind, search.stop);
    parallel_for(open.size(), [&](size_t i) { open[i].second->choices = open[i].first->accept(found[i]); });
    std::erase_if(open, [](const auto& entry) { return !entry.second->choices.empty(); });
  }
  std::vector<std::vector<TargetSentence>> results(sentences.size());
  parallel_for(sentences.size(), [&](size_t i) {
    size_t count = 1;
    for (const Job& job : jobs[i]) count = std::max(count, job.choices.size());
    for (size_t rank = 0; rank < std::min<size_t>(count, search.n_best); ++rank)
      results[i].push_back(join(sentences[i], jobs[i], rank, *languages_));
  });
  return results;
}

}  // namespace termwise::neural
