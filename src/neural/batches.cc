#include "neural/batches.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>

#include "base/fail.h"
#include "base/parallel.h"

namespace termwise::neural {
namespace {

// By Kind. A short call waits for the end of a turn, and then often ends within its own.
constexpr std::array kTurns = {std::chrono::milliseconds(150), std::chrono::milliseconds(30)};

size_t batches_for(size_t sentences, const Runtime& runtime) {
  return std::min({static_cast<size_t>(thread_count()), runtime.most_batches,
                   (sentences + runtime.few_sentences - 1) / runtime.few_sentences});
}

}  // namespace

struct Batch::Owner {
  size_t size;
  Batches::Kind kind;
  std::stop_token stop;
  std::vector<Sentence> waiting;  // the longest last
  size_t running = 0;
  std::exception_ptr error;
  std::condition_variable changed;

  bool is_done() const { return waiting.empty() && running == 0; }
};

struct Batches::Cores {
  Turns turns;
  std::atomic<size_t> calls = 0;
  std::atomic<size_t> batches = 0;

  // Each call brings helpers of its own, and together they may be more than the cores.
  int threads_for_step() const {
    return calls > 1 && 2 * batches > static_cast<size_t>(thread_count()) ? 1 : thread_count();
  }
};

class Batches::Group {
 public:
  using Call = Batch::Owner;

  Group(const Runtime& runtime, const Subwords& subwords, Cores& cores)
      : runtime_(runtime), subwords_(subwords), cores_(cores) {}

  // Other threads point into the call until it is done, so this cannot be left early.
  void run(Call& call) noexcept;

 private:
  using Lock = std::unique_lock<std::mutex>;

  // All of these need the lock.
  size_t wanted_batches() const;
  std::unique_ptr<Batch> claim(const Call& call);
  std::vector<Batch::Sentence> take(const Batch& batch);
  void advance(Batch& batch, Lock& lock);
  bool drive(Call& call, Lock& lock);

  const Runtime& runtime_;
  const Subwords& subwords_;
  Cores& cores_;
  std::mutex mutex_;
  std::list<Call*> calls_;  // in the order of their turns
  // Those that no thread drives. They may hold sentences, whose callers are about to take over.
  std::vector<std::unique_ptr<Batch>> parked_;
  size_t driven_ = 0;
};

size_t Batches::Group::wanted_batches() const {
  size_t sentences = 0;
  for (const Call* call : calls_) sentences += call->size;
  return batches_for(sentences, runtime_);
}

std::unique_ptr<Batch> Batches::Group::claim(const Call& call) {
  auto found = std::ranges::find_if(parked_, [&](const auto& batch) { return batch->holds(call); });
  if (found == parked_.end()) {
    if (call.waiting.empty() || driven_ >= wanted_batches()) return nullptr;
    if (parked_.empty()) return std::make_unique<Batch>(runtime_, subwords_);
    found = std::ranges::max_element(parked_, {}, [](const auto& batch) { return batch->rows(); });
  }
  std::unique_ptr<Batch> batch = std::move(*found);
  parked_.erase(found);
  return batch;
}

// Enough sentences for one pass of the encoder, and no more than one batch's share.
std::vector<Batch::Sentence> Batches::Group::take(const Batch& batch) {
  size_t waiting = 0;
  for (Call* call : calls_) {
    if (call->stop.stop_requested() || call->error) call->waiting.clear();
    if (call->is_done()) call->changed.notify_one();
    waiting += call->waiting.size();
  }
  // Some rows are spare, so that a call with no sentence running need not wait for another call's to end.
  if (waiting == 0 || batch.rows() >= runtime_.decoder_rows * 3 / 2) return {};
  const bool is_full =
      batch.rows() >= runtime_.decoder_rows || batch.source_pieces() >= runtime_.source_pieces;
  const auto may_join = [&](const Call* call) {
    return !call->waiting.empty() && (!is_full || call->running == 0);
  };
  const size_t batches = wanted_batches();
  std::vector<Batch::Sentence> taken;
  for (size_t pieces = 0; taken.size() * batches < waiting && pieces < runtime_.encoder_rows;) {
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

void Batches::Group::advance(Batch& batch, Lock& lock) {
  const std::vector<Batch::Sentence> taken = take(batch);
  std::vector<Batch::Sentence> left;
  std::exception_ptr error;
  lock.unlock();
  try {
    with_threads(cores_.threads_for_step(), [&] {
      if (!taken.empty()) return batch.add(taken);
      left =
          batch.drop([](const Batch::Sentence& sentence) { return sentence.owner->stop.stop_requested(); });
      if (left.empty()) left = batch.step();
    });
  } catch (...) {
    error = std::current_exception();
    left = batch.drop([](const Batch::Sentence&) { return true; });
    left.append_range(taken);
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
bool Batches::Group::drive(Call& call, Lock& lock) {
  std::unique_ptr<Batch> batch = claim(call);
  if (!batch) return false;
  ++driven_;
  ++cores_.batches;
  const auto helps = [&] { return !call.waiting.empty() || batch->holds(call); };
  while (helps()) {
    lock.unlock();
    cores_.turns.take([&] {
      const auto end = std::chrono::steady_clock::now() + kTurns.at(static_cast<size_t>(call.kind));
      Lock own(mutex_);
      while (helps() && std::chrono::steady_clock::now() < end) advance(*batch, own);
    });
    lock.lock();
  }
  --cores_.batches;
  --driven_;
  parked_.push_back(std::move(batch));
  for (Call* other : calls_) other->changed.notify_one();
  return true;
}

void Batches::Group::run(Call& call) noexcept {
  ++cores_.calls;
  Lock lock(mutex_);
  calls_.push_front(&call);
  lock.unlock();
  parallel_for(batches_for(call.size, runtime_), [&](size_t) {
    Lock own(mutex_);
    drive(call, own);
  });
  lock.lock();
  while (!call.is_done()) {
    if (!drive(call, lock)) call.changed.wait(lock);
  }
  calls_.remove(&call);
  --cores_.calls;
}

Batches::Batches(Runtime runtime, const Subwords& subwords)
    : runtime_(std::move(runtime)), cores_(std::make_unique<Cores>()) {
  for (std::unique_ptr<Group>& group : groups_) group = std::make_unique<Group>(runtime_, subwords, *cores_);
}

Batches::~Batches() = default;

std::vector<std::vector<Result>> Batches::search(std::span<const Task> tasks, Kind kind,
                                                 const std::stop_token& stop) const {
  std::vector<std::vector<Result>> results(tasks.size());
  Batch::Owner call{tasks.size(), kind, stop};
  for (size_t i = 0; i < tasks.size(); ++i) call.waiting.push_back({&tasks[i], &results[i], &call});
  std::ranges::stable_sort(
      call.waiting, {}, [](const Batch::Sentence& sentence) { return sentence.task->source.pieces.size(); });
  groups_.at(static_cast<size_t>(kind))->run(call);
  if (call.error) std::rethrow_exception(call.error);
  check_not_stopped(stop);
  return results;
}

}  // namespace termwise::neural
