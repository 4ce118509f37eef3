// Reading Python's pickle format as data. It builds plain values and descriptions of tensors, and calls
// nothing.
#pragma once

#include <deque>
#include <stdexcept>

#include "neural/checkpoint/tensors.h"

namespace termwise::neural {

struct BrokenPickle : std::runtime_error {
  using std::runtime_error::runtime_error;
};
// Names the Python object that the pickle wants to use.
struct UnsafePickle : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Throws BrokenPickle at the end of its bytes.
class ByteCursor {
 public:
  explicit ByteCursor(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(uint64_t size);
  // Unsigned and little-endian.
  uint64_t number(size_t size);
  std::string_view line();
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

class Pickle {
 public:
  struct Tensor {
    StoredTensor tensor;  // without its storage
    std::string key;      // of the storage
  };

  // Reads one pickle. The bytes must outlive it.
  explicit Pickle(ByteCursor& cursor);

  // For a dictionary of tensors.
  std::map<std::string, Tensor> tensors() const;
  Element element_of(const std::string& storage_key) const;
  // For a list of strings.
  std::vector<std::string> strings() const;

 private:
  enum class Kind : uint8_t { kOther, kNumber, kString, kName, kList, kDictionary, kStorage, kTensor };
  struct Value {
    Kind kind = Kind::kOther;
    uint64_t number = 0;
    std::string_view text;
    std::vector<Value*> items;  // keys and values in turn, for a dictionary
  };

  bool read_value(uint8_t opcode, ByteCursor& cursor);
  void run(uint8_t opcode, ByteCursor& cursor);
  void push(Value value);
  Value& top() const;
  std::vector<Value*> pop(size_t count);
  std::vector<Value*> pop_to_mark();
  void extend(const std::vector<Value*>& items);
  void push_name(std::string_view module, std::string_view name);
  void call(const Value& function, const Value& arguments);
  void push_storage(const Value& id);
  static const Value& item(const Value& value, size_t index, Kind kind);

  std::deque<Value> values_;
  std::vector<Value*> stack_;
  std::vector<size_t> marks_;
  std::map<uint64_t, Value*> memo_;
  std::map<std::string, Element> elements_;
};

}  // namespace termwise::neural
