#include "neural/batches.h"

#include <algorithm>
#include <condition_variable>

#include "base/fail.h"
#include "base/parallel.h"

namespace termwise::neural {
namespace {

// Enough rows that the weights come from memory faster than they are used, and few enough that the
// activations stay in the cache.
constexpr size_t kDecoderRows = 66;
constexpr size_t kEncoderRows = 96;
// For calls that have no sentence running, so that they need not wait for a document's to end.
constexpr size_t kSpareRows = 32;
// Bounds the memory for keys and values.
constexpr size_t kSourcePieces = 3000;
constexpr size_t kFewSentences = 8;

// A thread without a batch helps the others with their products, and then the weights are read just once.
size_t batches_for(size_t sentences) {
  return std::min<size_t>(thread_count(), (sentences + kFewSentences - 1) / kFewSentences);
}

}  // namespace

struct Batch::Owner {
  size_t size;
  std::stop_token stop;
  std::vector<Sentence> waiting;  // the longest last
  size_t running = 0;
  std::exception_ptr error;
  std::condition_variable changed;

  bool is_done() const { return waiting.empty() && running == 0; }
};

size_t Batches::wanted_batches() const {
  size_t sentences = 0;
  for (const Call* call : calls_) sentences += call->size;
  return batches_for(sentences);
}

std::unique_ptr<Batch> Batches::claim(const Call& call) const {
  auto found = std::ranges::find_if(parked_, [&](const auto& batch) { return batch->holds(call); });
  if (found == parked_.end()) {
    if (call.waiting.empty() || driven_ >= wanted_batches()) return nullptr;
    if (parked_.empty()) return std::make_unique<Batch>(weights_, subwords_);
    found = std::ranges::max_element(parked_, {}, [](const auto& batch) { return batch->rows(); });
  }
  std::unique_ptr<Batch> batch = std::move(*found);
  parked_.erase(found);
  return batch;
}

// Enough sentences for one pass of the encoder, and no more than one batch's share.
std::vector<Batch::Sentence> Batches::take(const Batch& batch) const {
  size_t waiting = 0;
  for (Call* call : calls_) {
    if (call->stop.stop_requested() || call->error) call->waiting.clear();
    if (call->is_done()) call->changed.notify_one();
    waiting += call->waiting.size();
  }
  if (waiting == 0 || batch.rows() >= kDecoderRows + kSpareRows) return {};
  const bool is_full = batch.rows() >= kDecoderRows || batch.source_pieces() >= kSourcePieces;
  const auto may_join = [&](const Call* call) {
    return !call->waiting.empty() && (!is_full || call->running == 0);
  };
  const size_t batches = wanted_batches();
  std::vector<Batch::Sentence> taken;
  for (size_t pieces = 0; taken.size() * batches < waiting && pieces < kEncoderRows;) {
    const auto call = std::ranges::find_if(calls_, may_join);
    if (call == calls_.end()) break;
    const Task& task = *taken.emplace_back((*call)->waiting.back()).task;
    pieces += std::max(task.source.pieces.size(), task.goals[0].beam);
    (*call)->waiting.pop_back();
    ++(*call)->running;
    calls_.splice(calls_.end(), calls_, call);
  }
  return taken;
}

void Batches::advance(Batch& batch, Lock& lock) const {
  const std::vector<Batch::Sentence> taken = take(batch);
  // Each call brings helpers of its own, and together they would be more than the cores.
  const bool is_alone = calls_.size() > 1 && 2 * driven_ > static_cast<size_t>(thread_count());
  std::vector<Batch::Sentence> left;
  std::exception_ptr error;
  lock.unlock();
  try {
    with_threads(is_alone ? 1 : thread_count(), [&] {
      if (!taken.empty()) return batch.add(taken);
      left =
          batch.drop([](const Batch::Sentence& sentence) { return sentence.owner->stop.stop_requested(); });
      if (left.empty()) left = batch.step();
    });
  } catch (...) {
    error = std::current_exception();
    left = batch.drop([](const Batch::Sentence&) { return true; });
    left.insert(left.end(), taken.begin(), taken.end());
  }
  lock.lock();
  for (const Batch::Sentence& sentence : left) {
    Call& call = *sentence.owner;
    --call.running;
    if (error) call.error = error;
    if (call.is_done()) call.changed.notify_one();
  }
}

// Works on a batch for as long as that helps `call`. False if there was none to be had.
bool Batches::drive(Call& call, Lock& lock) const {
  std::unique_ptr<Batch> batch = claim(call);
  if (!batch) return false;
  ++driven_;
  while (!call.waiting.empty() || batch->holds(call)) advance(*batch, lock);
  --driven_;
  parked_.push_back(std::move(batch));
  for (Call* other : calls_) other->changed.notify_one();
  return true;
}

std::vector<std::vector<Result>> Batches::search(std::span<const Task> tasks,
                                                 const std::stop_token& stop) const {
  std::vector<std::vector<Result>> results(tasks.size());
  Call call{tasks.size(), stop};
  for (size_t i = 0; i < tasks.size(); ++i) call.waiting.push_back({&tasks[i], &results[i], &call});
  std::ranges::stable_sort(
      call.waiting, {}, [](const Batch::Sentence& sentence) { return sentence.task->source.pieces.size(); });
  Lock lock(mutex_);
  calls_.push_front(&call);
  lock.unlock();
  // Other threads point into this call until it is done, so it cannot be left early.
  [&]() noexcept {
    parallel_for(batches_for(tasks.size()), [&](size_t) {
      Lock own(mutex_);
      drive(call, own);
    });
    lock.lock();
    while (!call.is_done()) {
      if (!drive(call, lock)) call.changed.wait(lock);
    }
  }();
  calls_.remove(&call);
  if (call.error) std::rethrow_exception(call.error);
  check_not_stopped(stop);
  return results;
}

}  // namespace termwise::neural
