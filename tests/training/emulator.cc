#include "emulator.h"

#include <c10/util/BFloat16.h>
#include <gtest/gtest.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <functional>

#include "cuda/logit_kernels.h"
#include "cuda/row_kernels.h"
#include "cuda/tile_kernels.h"

namespace termwise::libtorch::cuda {
namespace {

using Words = std::array<uint32_t, 6>;

// Those below are the masks of exchanges.
enum Meeting : uint8_t { kTransposing = kLanes, kMultiplying };

struct Warp {
  struct Lane {
    ucontext_t context;
    std::array<char, 1 << 16> stack;
    int meeting;  // that it waits at; 0 once it has ended
    Words offered;
  };

  std::array<Lane, kLanes> lanes;
  std::array<Words, kLanes> met;  // what the lanes offered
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
      own.meeting = 0;
      ::swapcontext(&warp().scheduler, &own.context);
      ++warp().running;
    }
    const int meeting = warp().lanes[0].meeting;
    ASSERT_EQ(std::ranges::count(warp().lanes, meeting, &Warp::Lane::meeting), kLanes);
    if (meeting == 0) return;
    std::ranges::transform(warp().lanes, warp().met.begin(), &Warp::Lane::offered);
  }
}

const std::array<Words, kLanes>& meet(int meeting, Words offered) {
  Warp::Lane& own = warp().lanes[lane()];
  own.meeting = meeting;
  own.offered = offered;
  ::swapcontext(&own.context, &warp().scheduler);
  return warp().met;
}

// Of an 8 by 8 matrix that the lanes hold in one word each, row by row.
float element(const std::array<Words, kLanes>& all, int word, int row, int column) {
  const uint32_t halves = all.at(4 * row + column / 2).at(word);
  return column % 2 == 0 ? low_half(halves) : high_half(halves);
}

void check_alignment(const void* address) {
  if (reinterpret_cast<uintptr_t>(address) % sizeof(Quad) != 0) ADD_FAILURE() << "misaligned";
}

}  // namespace

int lane() { return warp().running; }

float exchange(float value, int mask) { return as_float(meet(mask, {as_bits(value)}).at(lane() ^ mask)[0]); }

uint32_t transposed(uint32_t halves) {
  const auto& all = meet(kTransposing, {halves});
  return as_halves(element(all, 0, lane() % 4 * 2, lane() / 4),
                   element(all, 0, lane() % 4 * 2 + 1, lane() / 4));
}

void multiply_add(const Quad& left, uint32_t upper, uint32_t lower, float (&sums)[4]) {
  const auto& all =
      meet(kMultiplying, {left.words[0], left.words[1], left.words[2], left.words[3], upper, lower});
  for (int i = 0; i < 4; ++i) {
    for (int k = 0; k < 16; ++k)
      sums[i] += element(all, k / 8 * 2 + i / 2, lane() / 4, k % 8) *
                 element(all, 4 + k / 8, lane() % 4 * 2 + i % 2, k % 8);
  }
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
uint32_t add_halves(uint32_t a, uint32_t b) {
  return as_halves(low_half(a) + low_half(b), high_half(a) + high_half(b));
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
