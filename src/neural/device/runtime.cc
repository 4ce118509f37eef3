#include "neural/device/runtime.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "neural/device/worker.h"
#include "neural/parameters.h"
#include "neural/plain/job.h"

namespace termwise::neural {
namespace {

// What the steppers of one model share.
struct Connection {
  Worker worker;
  std::mutex mutex;               // for the worker
  std::vector<PieceId> pieces;    // for each column
  std::vector<uint32_t> columns;  // for each target
  std::atomic<uint32_t> slots = 0;

  explicit Connection(const std::string& device) : worker(Worker::Task::kTranslate, device) {}
};

class DeviceStepper final : public Stepper, Predictions {
 public:
  explicit DeviceStepper(std::shared_ptr<Connection> connection)
      : connection_(std::move(connection)), slots_{connection_->slots} {}

  bool must_be_asked() const override { return true; }

  std::vector<Encoding> encode(std::span<const Source* const> sentences) override {
    std::vector<Encoding> encodings(sentences.size());
    std::vector<uint32_t> words;
    std::vector<uint32_t> ends;
    std::vector<uint32_t> list;
    for (const Source* source : sentences) {
      for (size_t i = 0; i < source->pieces.size(); ++i) {
        words.push_back(source_word(source->pieces[i], source->roles[i]));
        list.push_back(encodings[ends.size()].slots.emplace_back(slots_).index());
      }
      ends.push_back(words.size());
    }
    const std::scoped_lock lock(connection_->mutex);
    connection_->worker.send(Call{.slots = connection_->slots}, words, ends, list);
    return encodings;
  }

  const Predictions& step(std::span<const Row> rows) override {
    Call call{.kind = Call::Kind::kStep};
    describe(rows, call);
    {
      const std::scoped_lock lock(connection_->mutex);
      connection_->worker.send(call, fields_, list_, asked_);
      connection_->worker.reply();
      connection_->worker.receive(columns_, floats_);
    }
    take_answer(rows, call);
    return *this;
  }

 private:
  struct Known {
    std::vector<Choice> best;
    std::vector<Choice> asked;  // by piece
  };

  void describe(std::span<const Row> rows, Call& call) {
    fields_.resize(kStepFields * rows.size());
    list_.clear();
    asked_.clear();
    uint32_t source_begin = 0;
    for (size_t r = 0; r < rows.size(); ++r) {
      const Row& row = rows[r];
      const std::vector<DeviceSlot>& source = row.source->slots;
      if (r == 0 || row.source != rows[r - 1].source) {
        source_begin = list_.size();
        for (const DeviceSlot& slot : source) list_.push_back(slot.index());
      }
      Prefix& prefix = *row.prefix;
      const uint32_t slot = prefix.slot.emplace(slots_).index();
      const size_t own_begin = list_.size();
      list_.resize(own_begin + prefix.length + 1);
      for (const Prefix* p = &prefix; p != nullptr; p = p->previous.get())
        list_[own_begin + p->length] = p->slot.value().index();  // NOLINT(bugprone-unchecked-optional-access)
      const std::array<size_t, kStepFields> values{prefix.piece,
                                                   prefix.length,
                                                   slot,
                                                   own_begin,
                                                   list_.size(),
                                                   source_begin,
                                                   source_begin + source.size()};
      for (size_t field = 0; field < values.size(); ++field) fields_[field * rows.size() + r] = values[field];
      std::ranges::sort(prefix.asked);
      for (const PieceId piece : prefix.asked)
        asked_.insert(asked_.end(), {static_cast<uint32_t>(r), connection_->columns[piece]});
      call.wanted = std::max<size_t>(call.wanted, std::min(row.wanted, connection_->pieces.size() - 1));
      call.longest = std::max<size_t>(call.longest, source.size());
      call.wants_looks |= row.wants_looks;
      call.wants_looks_back |= row.wants_looks_back;
    }
    call.slots = connection_->slots;
  }

  void take_answer(std::span<const Row> rows, const Call& call) {
    const float* asked = floats_.data() + columns_.size();
    const float* looks = asked + asked_.size() / 2;
    const float* looks_back = looks + (call.wants_looks ? rows.size() * call.longest : 0);
    const std::vector<PieceId>& pieces = connection_->pieces;
    known_.resize(std::max(known_.size(), rows.size()));
    for (size_t r = 0; r < rows.size(); ++r) {
      Prefix& prefix = *rows[r].prefix;
      Known& known = known_[r];
      known.best.clear();
      known.asked.clear();
      for (size_t i = r * call.wanted; known.best.size() < std::min<size_t>(rows[r].wanted, call.wanted);
           ++i) {
        // Only weights that overflow can choose a column past the pieces.
        known.best.push_back({pieces[std::min<size_t>(columns_[i], pieces.size() - 2)], floats_[i]});
      }
      for (const PieceId piece : std::exchange(prefix.asked, {}))
        known.asked.push_back({piece, *asked++ + (piece == pieces.back() ? kUnknownPenalty : 0)});
      const auto own = [&](const float* all) {
        return std::vector(all + r * call.longest, all + r * call.longest + rows[r].source->slots.size());
      };
      if (rows[r].wants_looks) prefix.looks = own(looks);
      if (rows[r].wants_looks_back) prefix.looks_back = own(looks_back);
    }
  }

  std::span<const Choice> best(size_t row) const override { return known_[row].best; }
  float log_probability(size_t row, PieceId piece) const override {
    const std::vector<Choice>& asked = known_[row].asked;
    const auto found = std::ranges::lower_bound(asked, piece, {}, &Choice::piece);
    if (found == asked.end() || found->piece != piece) throw std::logic_error("a piece was not asked for");
    return found->log_probability;
  }

  std::shared_ptr<Connection> connection_;
  DeviceSlots slots_;
  // The parts of a step's two messages.
  std::vector<uint32_t> fields_;
  std::vector<uint32_t> list_;
  std::vector<uint32_t> asked_;
  std::vector<uint32_t> columns_;
  std::vector<float> floats_;
  std::vector<Known> known_;
};

}  // namespace

Runtime device_runtime(const std::string& device, const Path& parameters, const Subwords& subwords,
                       bool exact) {
  const auto connection = std::make_shared<Connection>(device);
  const MappedParameters mapped(parameters);
  Pieces& pieces = connection->pieces = subwords.writable(mapped.shape);
  pieces.push_back(subwords.target_unknown());
  connection->columns.assign(mapped.shape.targets, pieces.size() - 1);
  for (size_t column = 0; column + 1 < pieces.size(); ++column)
    connection->columns.at(pieces[column]) = column;
  connection->worker.reply();
  connection->worker.send(mapped.shape, exact, mapped.values, pieces);
  connection->worker.reply();
  // A step of few rows takes as long as one of many. While one batch is on the device, others are searched.
  return {.shape = mapped.shape,
          .make_stepper = [connection] { return std::make_unique<DeviceStepper>(connection); },
          .decoder_rows = 1800,
          .encoder_rows = 4096,
          .source_pieces = 20000,
          .few_sentences = 256,
          .most_batches = 3};
}

}  // namespace termwise::neural
