#include "lm/model_writer.h"

#include "lm/model.h"
#include "lm/sorter.h"

namespace termwise::lm {
namespace {

struct ByKey {
  bool operator()(const Entry& a, const Entry& b) const { return a.key < b.key; }
};

class ModelWriter : public NgramSink {
 public:
  ModelWriter(const Path& path, Workspace workspace, Members members)
      : file_(path, kModelFormat), workspace_(std::move(workspace)), members_(std::move(members)) {}

  void begin(const Vocabulary& vocabulary, const std::vector<uint64_t>& counts) override {
    vocabulary.write(file_);
    for (const uint64_t count : counts) slots_.push_back(2 * count + 1);
    file_.add(slots_);
  }

  void begin_order(size_t order) override {
    end_order();
    order_ = order;
    entries_ = std::make_unique<Sorter<Entry, ByKey>>(workspace_.folder, workspace_.memory / 4);
  }

  void add(const Ngram& ngram) override {
    entries_->push({ngram_key(ngram.words, order_), ngram.log_probability, ngram.log_backoff});
  }

  void commit() override {
    end_order();
    members_.words.write(file_);
    file_.add(members_.classes);
    file_.commit();
  }

 private:
  void end_order() {
    if (!entries_) return;
    size_t written = 0;
    const auto write = [&](const Entry& entry) {
      file_.append(std::span(&entry, 1));
      ++written;
    };
    const size_t slots = order_ == 1 ? 0 : slots_[order_ - 1];
    for (entries_->sort(); !entries_->empty(); entries_->pop()) {
      while (written < home_slot(entries_->front().key, slots)) write({});
      write(entries_->front());
    }
    // An empty entry at the end stops every search.
    for (const size_t end = order_ == 1 ? 0 : std::max(written, slots) + 1; written < end;) write({});
    file_.end_array();
    entries_.reset();
  }

  ArrayWriter file_;
  Workspace workspace_;
  Members members_;
  std::vector<uint64_t> slots_;
  size_t order_ = 0;
  std::unique_ptr<Sorter<Entry, ByKey>> entries_;
};

}  // namespace

std::unique_ptr<NgramSink> model_writer(const Path& path, const Workspace& workspace, Members members) {
  return std::make_unique<ModelWriter>(path, workspace, std::move(members));
}

}  // namespace termwise::lm
