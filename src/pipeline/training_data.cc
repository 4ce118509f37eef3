#include "pipeline/training_data.h"

#include "base/fail.h"
#include "hiero/training_text.h"

namespace termwise {
namespace {

constexpr size_t kBatch = 8192;

struct PairTokenizer {
  enum class Role : uint8_t { kCorpus, kEntries, kHeldOut };

  const hiero::SourceWords& source_words;
  const Language& target;
  const Progress& progress;
  TrainingData data;
  size_t mismatched = 0;
  size_t too_long = 0;

  void add(std::span<const SegmentPair> pairs, Role role) {
    for (size_t first = 0; first < pairs.size(); first += kBatch) {
      if (role == Role::kCorpus) progress(static_cast<double>(first) / static_cast<double>(pairs.size()));
      const std::span<const SegmentPair> batch = pairs.subspan(first, std::min(kBatch, pairs.size() - first));
      std::vector<hiero::TrainingPair> tokenized(batch.size());
      parallel_blocks(batch.size(), 64, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i)
          tokenized[i] = hiero::make_training_pair(batch[i].source, batch[i].target, source_words, target);
      });
      std::vector<const hiero::TrainingPair*> kept;
      for (size_t i = 0; i < batch.size(); ++i) {
        if (std::max(tokenized[i].source.size(), tokenized[i].target.size()) > kLongestTrainingSentence) {
          ++too_long;
        } else if (is_mismatched(batch[i], tokenized[i].source.size(), tokenized[i].target.size())) {
          ++mismatched;
        } else {
          if (role == Role::kEntries) hiero::tie_together(tokenized[i]);
          kept.push_back(&tokenized[i]);
          data.known_links.add(tokenized[i].known_links);
          if (role == Role::kHeldOut) data.dev.push_back(batch[i]);
        }
      }
      parallel_invoke({[&] {
                         for (const auto* pair : kept) data.source.add(pair->source);
                       },
                       [&] {
                         for (const auto* pair : kept) data.target.add(pair->target);
                       }});
    }
  }
};

}  // namespace

TrainingData tokenize_training_data(RawData raw, const TrainOptions& options,
                                    const hiero::SourceWords& source_words, const Language& target,
                                    const Progress& progress) {
  using Role = PairTokenizer::Role;
  PairTokenizer tokenizer{
      source_words, target, progress, {.dev = std::move(raw.dev), .mono = std::move(raw.mono)}};
  TrainingData& data = tokenizer.data;
  const auto summary = [&] {
    return fmt::format("dropped {} empty, {} duplicate, {} mismatched and {} over {} tokens", raw.empty,
                       raw.duplicate, tokenizer.mismatched, tokenizer.too_long, kLongestTrainingSentence);
  };
  tokenizer.add(raw.corpus, Role::kCorpus);
  const size_t usable = data.pairs();
  if (usable == 0) fail("{}: the corpus has no usable pair ({})", options.corpora[0].string(), summary());
  tokenizer.add(raw.entries, Role::kEntries);
  tokenizer.add(raw.held_out, Role::kHeldOut);
  data.held_out = options.dev ? 0 : data.dev.size();
  options.on_note(fmt::format("kept {} of {} pairs; {}", usable + data.held_out, raw.read, summary()));
  return std::move(data);
}

}  // namespace termwise
