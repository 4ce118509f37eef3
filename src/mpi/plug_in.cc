// The only code that calls MPI.
#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <vector>

#include "world.h"

namespace termwise::mpi {
namespace {

constexpr std::chrono::microseconds kLongestSleep(2000);

class MpiWorld final : public World {
 public:
  MpiWorld() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }

  int size() const override { return size_; }

  void broadcast(void* bytes, size_t count, int root) override {
    MPI_Bcast(bytes, count, MPI_BYTE, root, MPI_COMM_WORLD);
  }
  void sum(float* values, size_t count) override {
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
  }
  void start_sum(float* values, size_t count, int root) override {
    MPI_Ireduce(root == rank_ ? MPI_IN_PLACE : values, root == rank_ ? values : nullptr, count, MPI_FLOAT,
                MPI_SUM, root, MPI_COMM_WORLD, &started_.emplace_back());
  }
  void start_broadcast(float* values, size_t count, int root) override {
    MPI_Ibcast(values, count, MPI_FLOAT, root, MPI_COMM_WORLD, &started_.emplace_back());
  }
  void poll() override {
    int done = 0;
    MPI_Testall(started_.size(), started_.data(), &done, MPI_STATUSES_IGNORE);
  }
  void wait() override {
    MPI_Waitall(started_.size(), started_.data(), MPI_STATUSES_IGNORE);
    started_.clear();
  }

  void send(const void* bytes, size_t count, int to) override {
    MPI_Send(bytes, count, MPI_BYTE, to, 0, MPI_COMM_WORLD);
  }
  // MPI's own waiting spins, which takes a core from the rank that is being waited for.
  size_t await(int from) override {
    MPI_Status status;
    for (std::chrono::microseconds sleep(10);; sleep = std::min(2 * sleep, kLongestSleep)) {
      int has_come = 0;
      MPI_Iprobe(from, 0, MPI_COMM_WORLD, &has_come, &status);
      if (has_come != 0) break;
      std::this_thread::sleep_for(sleep);
    }
    int count = 0;
    MPI_Get_count(&status, MPI_BYTE, &count);
    return count;
  }
  void receive(void* bytes, size_t count, int from) override {
    MPI_Recv(bytes, count, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }

  void leave() override { MPI_Finalize(); }

 private:
  int rank_ = 0;
  int size_ = 1;
  std::vector<MPI_Request> started_;
};

}  // namespace

// The number changes whenever World does.
extern "C" World* termwise_join_1() {
  static MpiWorld world;
  return &world;
}

}  // namespace termwise::mpi
