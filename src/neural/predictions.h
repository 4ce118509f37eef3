// What the search needs to know of a model: how likely each piece is to come next.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <ranges>
#include <utility>

#include "neural/activations.h"
#include "neural/weights.h"

namespace termwise::neural {

// One batch's places for keys and values on a device.
struct DeviceSlots {
  static constexpr uint32_t kBlock = 256;

  std::atomic<uint32_t>& given;  // to all batches
  std::vector<uint32_t> free;

  uint32_t take() {
    if (free.empty()) {
      const uint32_t first = given.fetch_add(kBlock);
      free.append_range(std::views::iota(first, first + kBlock) | std::views::reverse);
    }
    const uint32_t slot = free.back();
    free.pop_back();
    return slot;
  }
};

class DeviceSlot {
 public:
  explicit DeviceSlot(DeviceSlots& slots) : slots_(&slots), index_(slots.take()) {}
  DeviceSlot(DeviceSlot&& other) noexcept
      : slots_(std::exchange(other.slots_, nullptr)), index_(other.index_) {}
  DeviceSlot& operator=(DeviceSlot&&) = delete;
  ~DeviceSlot() {
    if (slots_ != nullptr) slots_->free.push_back(index_);
  }

  uint32_t index() const { return index_; }

 private:
  DeviceSlots* slots_;
  uint32_t index_;
};

// The start of a translation. Translations that start alike share their prefixes, and with them the keys
// and values, so nothing is copied when the beam is reordered.
struct Prefix {
  std::shared_ptr<const Prefix> previous;
  PieceId piece = 0;
  size_t length = 0;               // not counting the start piece
  Buffer<float> kept;              // [layer][key and value], filled by the model's step on a CPU
  std::optional<DeviceSlot> slot;  // the same on another device
  // The pieces whose probabilities may be needed, if the step must know that beforehand.
  std::vector<PieceId> asked;
  // How much the step looked at each source piece, in some unit; filled only if it is asked for.
  std::vector<float> looks;
  // The same in the early layers, which look for the piece just read rather than the next (Chen et al.,
  // 2020).
  std::vector<float> looks_back;
};

// The prefixes of one sentence that await a step, each once.
class Frontier {
 public:
  const std::vector<std::shared_ptr<Prefix>>& prefixes() const { return prefixes_; }
  // The row of the prefix that continues `previous`, which is null at the start.
  size_t add(const std::shared_ptr<Prefix>& previous, PieceId piece) {
    for (size_t row = 0; row < prefixes_.size(); ++row) {
      if (prefixes_[row]->previous == previous && prefixes_[row]->piece == piece) return row;
    }
    prefixes_.push_back(std::make_shared<Prefix>(previous, piece, previous ? previous->length + 1 : 0));
    return prefixes_.size() - 1;
  }

 private:
  std::vector<std::shared_ptr<Prefix>> prefixes_;
};

struct Choice {
  PieceId piece;
  float log_probability;
};

// For a batch of prefixes.
class Predictions {
 public:
  virtual ~Predictions() = default;
  // The likeliest pieces, the best first.
  virtual std::span<const Choice> best(size_t row) const = 0;
  virtual float log_probability(size_t row, PieceId piece) const = 0;
};

}  // namespace termwise::neural
