#include "emulator.h"

#include <c10/util/BFloat16.h>
#include <gtest/gtest.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <functional>

#include "cuda/attention_kernels.h"
#include "cuda/row_kernels.h"

namespace termwise::libtorch::cuda {
namespace {

struct Warp {
  struct Lane {
    ucontext_t context;
    std::array<char, 1 << 16> stack;
    int mask;  // of the exchange that it waits at; 0 once it has ended
    float offered;
    float received;
  };

  std::array<Lane, kLanes> lanes;
  ucontext_t scheduler;
  int running;
  std::function<void()> body;
};

Warp& warp() {
  static Warp one;
  return one;
}

void run_warp() {
  for (Warp::Lane& own : warp().lanes) {
    ::getcontext(&own.context);
    own.context.uc_stack = {own.stack.data(), 0, own.stack.size()};
    own.context.uc_link = &warp().scheduler;
    ::makecontext(&own.context, [] { warp().body(); }, 0);
  }
  while (true) {
    for (warp().running = 0; Warp::Lane& own : warp().lanes) {
      own.mask = 0;
      ::swapcontext(&warp().scheduler, &own.context);
      ++warp().running;
    }
    const int mask = warp().lanes[0].mask;
    ASSERT_EQ(std::ranges::count(warp().lanes, mask, &Warp::Lane::mask), kLanes);
    if (mask == 0) return;
    for (int i = 0; i < kLanes; ++i) warp().lanes[i].received = warp().lanes.at(i ^ mask).offered;
  }
}

void check_alignment(const void* address) {
  if (reinterpret_cast<uintptr_t>(address) % sizeof(Quad) != 0) ADD_FAILURE() << "misaligned";
}

}  // namespace

int lane() { return warp().running; }

float exchange(float value, int mask) {
  Warp::Lane& own = warp().lanes[lane()];
  own.mask = mask;
  own.offered = value;
  ::swapcontext(&own.context, &warp().scheduler);
  return own.received;
}

Quad read(const void* from) {
  check_alignment(from);
  Quad quad;
  std::memcpy(&quad, from, sizeof(quad));
  return quad;
}

void write(const Quad& quad, void* to) {
  check_alignment(to);
  std::memcpy(to, &quad, sizeof(quad));
}

float as_float(uint32_t bits) { return std::bit_cast<float>(bits); }
uint32_t as_bits(float value) { return std::bit_cast<uint32_t>(value); }
uint32_t as_halves(float low, float high) {
  return c10::BFloat16(low).x | uint32_t{c10::BFloat16(high).x} << 16;
}
float exp_of(float value) { return std::exp(value); }

void emulate(const Kernel& kernel, int warps) {
  ASSERT_GT(warps, 0);
  for (int number = 0; number < warps; ++number) {
    warp().body = [&] { std::visit([&](const auto& arguments) { run(arguments, number); }, kernel); };
    run_warp();
  }
}

}  // namespace termwise::libtorch::cuda
