// The tensors of a checkpoint, from a safetensors file or one that torch.save wrote.
#pragma once

#include <map>
#include <string>

#include "neural/packer.h"

namespace termwise::neural {

enum class Element : uint8_t { kFloat32, kFloat16, kBfloat16, kFloat64, kInt64, kInt32, kInt16, kByte };
size_t size_of(Element element);

// As the file describes it; nothing is checked until it is read.
struct StoredTensor {
  Element element = Element::kFloat32;
  std::string_view storage;
  uint64_t offset = 0;  // this and the strides count elements
  std::vector<uint64_t> shape;
  std::vector<uint64_t> strides;
};

class Tensors {
 public:
  // The format follows from the name's ending.
  explicit Tensors(const Path& path);

  bool has(const std::string& name) const { return tensors_.contains(name); }
  // A vector is a single row. Throws unless the tensor has this shape and holds finite numbers.
  Dense read(const std::string& name, size_t rows, size_t columns) const;

 private:
  void read_safetensors();
  void read_torch_zip();
  void read_torch_stream();
  [[noreturn]] void fail_damaged(std::string_view cause) const;

  Path path_;
  MappedFile file_;
  std::map<std::string, std::string> unzipped_;
  std::map<std::string, StoredTensor> tensors_;
};

}  // namespace termwise::neural
