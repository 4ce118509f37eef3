#include "neural/checkpoint/pickle.h"

#include <cstring>

namespace termwise::neural {
namespace {

// A checkpoint needs a few thousand.
constexpr size_t kMostValues = 1'000'000;

constexpr std::array<std::pair<std::string_view, Element>, 10> kStorages = {{
    {"FloatStorage", Element::kFloat32},
    {"HalfStorage", Element::kFloat16},
    {"BFloat16Storage", Element::kBfloat16},
    {"DoubleStorage", Element::kFloat64},
    {"LongStorage", Element::kInt64},
    {"IntStorage", Element::kInt32},
    {"ShortStorage", Element::kInt16},
    {"CharStorage", Element::kByte},
    {"ByteStorage", Element::kByte},
    {"BoolStorage", Element::kByte},
}};

[[noreturn]] void fail_broken() { throw BrokenPickle("its list of tensors cannot be read"); }

}  // namespace

std::string_view ByteCursor::take(uint64_t size) {
  if (size > rest_.size()) throw BrokenPickle("it ends early");
  const std::string_view bytes = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return bytes;
}

uint64_t ByteCursor::number(size_t size) {
  uint64_t value = 0;
  std::memcpy(&value, take(size).data(), std::min(size, sizeof value));
  return value;
}

std::string_view ByteCursor::line() {
  const std::string_view text = take(rest_.find('\n'));
  take(1);
  return text;
}

Pickle::Pickle(ByteCursor& cursor) {
  while (true) {
    const auto opcode = static_cast<uint8_t>(cursor.number(1));
    if (opcode == '.') break;
    if (!read_value(opcode, cursor)) run(opcode, cursor);
    if (values_.size() + stack_.size() + marks_.size() + memo_.size() > kMostValues) fail_broken();
  }
}

// The opcodes are those of Python's pickletools.
bool Pickle::read_value(uint8_t opcode, ByteCursor& cursor) {
  const auto number = [&](size_t size) { push({Kind::kNumber, cursor.number(size)}); };
  const auto text = [&](size_t size) { push({Kind::kString, 0, cursor.take(cursor.number(size))}); };
  // clang-format off
  switch (opcode) {
    case 'K': number(1); break;                     // BININT1
    case 'M': number(2); break;                     // BININT2
    case 'J': number(4); break;                     // BININT
    case 'G': number(8); break;                     // BINFLOAT, whose value no tensor needs
    case 0x8A: number(cursor.number(1)); break;     // LONG1
    case 'U': case 0x8C: text(1); break;            // SHORT_BINSTRING, SHORT_BINUNICODE
    case 'T': case 'X': text(4); break;             // BINSTRING, BINUNICODE
    case 'N': case 0x88: case 0x89: push({}); break;  // NONE, NEWTRUE, NEWFALSE
    case ')': case ']': push({Kind::kList}); break;   // EMPTY_TUPLE, EMPTY_LIST
    case '}': push({Kind::kDictionary}); break;     // EMPTY_DICT
    case 't': push({Kind::kList, 0, {}, pop_to_mark()}); break;  // TUPLE
    case 0x85: case 0x86: case 0x87: push({Kind::kList, 0, {}, pop(opcode - 0x84)}); break;  // TUPLE1 to 3
    default: return false;
  }
  // clang-format on
  return true;
}

void Pickle::run(uint8_t opcode, ByteCursor& cursor) {
  const auto put = [&](uint64_t index) { memo_[index] = &top(); };
  const auto get = [&](uint64_t index) {
    if (!memo_.contains(index)) fail_broken();
    stack_.push_back(memo_[index]);
  };
  // clang-format off
  switch (opcode) {
    case 0x80: cursor.take(1); break;                 // PROTO
    case 0x95: cursor.take(8); break;                 // FRAME
    case '(': marks_.push_back(stack_.size()); break; // MARK
    case 'q': put(cursor.number(1)); break;           // BINPUT
    case 'r': put(cursor.number(4)); break;           // LONG_BINPUT
    case 0x94: put(memo_.size()); break;              // MEMOIZE
    case 'h': get(cursor.number(1)); break;           // BINGET
    case 'j': get(cursor.number(4)); break;           // LONG_BINGET
    case 'a': extend(pop(1)); break;                  // APPEND
    case 's': extend(pop(2)); break;                  // SETITEM
    case 'e': case 'u': extend(pop_to_mark()); break; // APPENDS, SETITEMS
    case 'b': pop(1); break;                          // BUILD, which only adds a dictionary's metadata
    case 'Q': push_storage(*pop(1)[0]); break;        // BINPERSID
    case 'c': { const auto module = cursor.line(); push_name(module, cursor.line()); break; }  // GLOBAL
    case 0x93: { const auto two = pop(2); push_name(two[0]->text, two[1]->text); break; }      // STACK_GLOBAL
    case 'R': { const auto two = pop(2); call(*two[0], *two[1]); break; }                      // REDUCE
    default: fail_broken();
  }
  // clang-format on
}

void Pickle::push(Value value) { stack_.push_back(&values_.emplace_back(std::move(value))); }

Pickle::Value& Pickle::top() const {
  if (stack_.empty()) fail_broken();
  return *stack_.back();
}

std::vector<Pickle::Value*> Pickle::pop(size_t count) {
  if (count > stack_.size()) fail_broken();
  std::vector<Value*> items(stack_.end() - count, stack_.end());
  stack_.resize(stack_.size() - count);
  return items;
}

std::vector<Pickle::Value*> Pickle::pop_to_mark() {
  if (marks_.empty()) fail_broken();
  const size_t mark = marks_.back();
  marks_.pop_back();
  return pop(stack_.size() - mark);
}

void Pickle::extend(const std::vector<Value*>& items) {
  top().items.insert(top().items.end(), items.begin(), items.end());
}

void Pickle::push_name(std::string_view module, std::string_view name) {
  const auto storage = std::ranges::find(kStorages, name, [](const auto& entry) { return entry.first; });
  const bool known =
      (module == "collections" && name == "OrderedDict") ||
      (module == "torch._utils" && (name == "_rebuild_tensor_v2" || name == "_rebuild_parameter")) ||
      (module == "torch" && storage != kStorages.end());
  if (!known) throw UnsafePickle(std::string(module.substr(0, 80)) + '.' + std::string(name.substr(0, 80)));
  push({Kind::kName, static_cast<uint64_t>(storage - kStorages.begin()), name});
}

const Pickle::Value& Pickle::item(const Value& value, size_t index, Kind kind) {
  if (index >= value.items.size() || value.items[index]->kind != kind) fail_broken();
  return *value.items[index];
}

void Pickle::call(const Value& function, const Value& arguments) {
  if (function.kind != Kind::kName || arguments.items.size() > 8) fail_broken();
  if (function.text == "OrderedDict") return push({Kind::kDictionary});
  if (function.text == "_rebuild_parameter") return push(item(arguments, 0, Kind::kTensor));
  push({Kind::kTensor, 0, {}, arguments.items});
}

// The id is ("storage", type, key, device, size).
void Pickle::push_storage(const Value& id) {
  const uint64_t type = item(id, 1, Kind::kName).number;
  if (type >= kStorages.size()) fail_broken();
  const std::string_view key = item(id, 2, Kind::kString).text;
  elements_[std::string(key)] = kStorages[type].second;
  push({Kind::kStorage, 0, key});
}

Element Pickle::element_of(const std::string& storage_key) const {
  if (!elements_.contains(storage_key)) fail_broken();
  return elements_.at(storage_key);
}

std::map<std::string, Pickle::Tensor> Pickle::tensors() const {
  const auto numbers = [](const Value& list) {
    if (list.items.size() > 8) fail_broken();
    std::vector<uint64_t> result;
    for (size_t i = 0; i < list.items.size(); ++i) result.push_back(item(list, i, Kind::kNumber).number);
    return result;
  };
  std::map<std::string, Tensor> result;
  for (size_t i = 0; i + 1 < top().items.size(); i += 2) {
    const Value& value = *top().items[i + 1];
    if (value.kind != Kind::kTensor) continue;
    const std::string key(item(value, 0, Kind::kStorage).text);
    StoredTensor stored{element_of(key),
                        {},
                        item(value, 1, Kind::kNumber).number,
                        numbers(item(value, 2, Kind::kList)),
                        numbers(item(value, 3, Kind::kList))};
    result[std::string(item(top(), i, Kind::kString).text)] = {std::move(stored), key};
  }
  return result;
}

std::vector<std::string> Pickle::strings() const {
  std::vector<std::string> result;
  for (size_t i = 0; i < top().items.size(); ++i) result.emplace_back(item(top(), i, Kind::kString).text);
  return result;
}

}  // namespace termwise::neural
