#include "neural/batches.h"

#include <algorithm>
#include <list>
#include <numeric>
#include <utility>

namespace termwise::neural {
namespace {

// Enough rows that the weights come from memory faster than they are used, and few enough that the
// activations stay in the cache.
constexpr size_t kDecoderRows = 66;
constexpr size_t kEncoderRows = 96;
// Bounds the memory for keys and values.
constexpr size_t kSourcePieces = 3000;
constexpr size_t kFewSentences = 8;

class Queue {
 public:
  explicit Queue(std::span<const Task> tasks) : tasks_(tasks), order_(tasks.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, {}, [&](size_t i) { return tasks[i].source.pieces.size(); });
  }

  // Enough sentences for one pass of the encoder, and no more than a thread's share.
  std::vector<size_t> take(size_t threads) {
    const std::scoped_lock lock(mutex_);
    const size_t share = (order_.size() + threads - 1) / threads;
    std::vector<size_t> taken;
    for (size_t pieces = 0; taken.size() < share && pieces < kEncoderRows; order_.pop_back()) {
      taken.push_back(order_.back());
      pieces += std::max(tasks_[order_.back()].source.pieces.size(), tasks_[order_.back()].goals[0].beam);
    }
    return taken;
  }

 private:
  std::span<const Task> tasks_;
  std::vector<size_t> order_;
  std::mutex mutex_;
};

class Batch {
 public:
  Batch(std::span<const Task> tasks, const Architecture& shape, const Subwords& subwords,
        Transformer& transformer)
      : tasks_(tasks), shape_(shape), subwords_(subwords), transformer_(transformer) {}

  bool empty() const { return running_.empty(); }

  bool has_room() const {
    size_t rows = 0;
    size_t pieces = 0;
    for (const Running& sentence : running_) {
      rows += sentence.frontier.prefixes()[0]->length == 0 ? tasks_[sentence.task].goals[0].beam
                                                           : sentence.frontier.prefixes().size();
      pieces += sentence.encoding.positions.size();
    }
    return rows < kDecoderRows && pieces < kSourcePieces;
  }

  void add(const std::vector<size_t>& taken) {
    std::vector<const Source*> sources;
    for (const size_t task : taken) sources.push_back(&tasks_[task].source);
    for (size_t i = 0; Encoding& encoding : transformer_.encode(sources)) {
      Running& sentence = running_.emplace_back(taken[i++], std::move(encoding));
      const Task& task = tasks_[sentence.task];
      sentence.frontier.add(nullptr, shape_.start);
      for (const Goal& goal : task.goals) sentence.beams.emplace_back(task, goal, shape_.end, subwords_);
    }
  }

  void step(std::vector<std::vector<Result>>& results) {
    std::vector<Transformer::Row> rows;
    for (const Running& sentence : running_) {
      const Task& task = tasks_[sentence.task];
      const bool wants_looks = task.wants_links || !task.goals.back().demands.empty();
      // One more, in case one is the end.
      for (const auto& prefix : sentence.frontier.prefixes())
        rows.push_back(
            {&sentence.encoding, prefix.get(), task.goals[0].beam + 1, wants_looks, task.wants_links});
    }
    const Predictions& predictions = transformer_.step(rows);
    for (size_t first = 0; Running& sentence : running_) {
      const Frontier now = std::exchange(sentence.frontier, {});
      for (Beam& beam : sentence.beams) beam.advance(predictions, first, now, sentence.frontier);
      first += now.prefixes().size();
      if (!sentence.frontier.prefixes().empty()) continue;
      for (Beam& beam : sentence.beams) results[sentence.task].push_back(beam.take_result());
    }
    running_.remove_if([](const Running& sentence) { return sentence.frontier.prefixes().empty(); });
  }

 private:
  struct Running {
    size_t task;
    Encoding encoding;
    Frontier frontier;
    std::vector<Beam> beams;
  };

  std::span<const Task> tasks_;
  const Architecture& shape_;
  const Subwords& subwords_;
  Transformer& transformer_;
  std::list<Running> running_;
};

}  // namespace

Batches::Batches(const Weights& weights, const Subwords& subwords)
    : weights_(weights),
      subwords_(subwords),
      transformers_([&] { return std::make_unique<Transformer>(weights); }) {}

std::vector<std::vector<Result>> Batches::search(std::span<const Task> tasks) const {
  std::vector<std::vector<Result>> results(tasks.size());
  Queue queue(tasks);
  // A thread without a batch helps the others with their products, and then the weights are read just once.
  const size_t threads = std::min<size_t>(thread_count(), (tasks.size() + kFewSentences - 1) / kFewSentences);
  parallel_for(threads, [&](size_t) {
    const auto transformer = transformers_.borrow();
    Batch batch(tasks, weights_.shape, subwords_, *transformer);
    while (true) {
      if (const std::vector<size_t> taken = batch.has_room() ? queue.take(threads) : std::vector<size_t>();
          !taken.empty()) {
        batch.add(taken);
      } else if (batch.empty()) {
        return;
      } else {
        batch.step(results);
      }
    }
  });
  return results;
}

}  // namespace termwise::neural
