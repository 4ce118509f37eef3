#include "neural/checkpoint/tensors.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/ranges.h>
#include <hwy/base.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "neural/checkpoint/pickle.h"

namespace termwise::neural {
namespace {

constexpr std::string_view kRemedy = "delete it and download or copy it again";

template <class T>
void read_values(const StoredTensor& tensor, Dense& dense) {
  const uint64_t row_stride = dense.rows > 1 ? tensor.strides[0] : 0;
  for (size_t row = 0; row < dense.rows; ++row) {
    for (size_t i = 0; i < dense.columns; ++i) {
      T value;
      const uint64_t at = tensor.offset + row * row_stride + i * tensor.strides.back();
      hwy::CopyBytes<sizeof(T)>(&tensor.storage[at * sizeof(T)], &value);
      dense[row][i] = hwy::ConvertScalarTo<float>(value);
    }
  }
}

bool fits_storage(const StoredTensor& tensor) {
  const uint64_t size = tensor.storage.size() / size_of(tensor.element);
  __uint128_t last = tensor.offset;
  __uint128_t count = 1;
  for (size_t i = 0; i < tensor.shape.size(); ++i) {
    last += __uint128_t{tensor.shape[i] - 1} * tensor.strides[i];
    count *= tensor.shape[i];
  }
  return last < size && count <= size;
}

}  // namespace

size_t size_of(Element element) {
  constexpr std::array<size_t, 8> kSizes = {4, 2, 2, 8, 8, 4, 2, 1};
  return kSizes[static_cast<size_t>(element)];
}

Tensors::Tensors(const Path& path) : path_(path), file_(path) {
  if (file_.bytes().starts_with("version https://git-lfs"))
    fail("{}: is a Git LFS pointer, not the weights; run git lfs pull", path.string());
  try {
    if (path.extension() == ".safetensors") {
      read_safetensors();
    } else if (file_.bytes().starts_with("PK")) {
      read_torch_zip();
    } else {
      read_torch_stream();
    }
  } catch (const nlohmann::json::exception&) {
    fail_damaged("its header cannot be read");
  } catch (const UnsafePickle& error) {
    fail(
        "{}: refers to {}, which is not a plain tensor, and Termwise runs nothing in a checkpoint; save the "
        "weights as safetensors",
        path.string(), error.what());
  } catch (const BrokenPickle& error) {
    fail_damaged(error.what());
  }
}

void Tensors::fail_damaged(std::string_view cause) const {
  fail("{}: the file is truncated or damaged ({}); {}", path_.string(), cause, kRemedy);
}

void Tensors::read_safetensors() {
  static const std::map<std::string, Element> elements = {{"F32", Element::kFloat32},
                                                          {"F16", Element::kFloat16},
                                                          {"BF16", Element::kBfloat16},
                                                          {"F64", Element::kFloat64}};
  ByteCursor cursor(file_.bytes());
  const auto header = nlohmann::json::parse(cursor.take(cursor.number(8)));
  const std::string_view data = cursor.rest();
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") continue;
    const auto [begin, end] = entry.at("data_offsets").get<std::pair<uint64_t, uint64_t>>();
    if (begin > end || end > data.size()) fail_damaged("it ends early");
    const auto element = elements.find(entry.at("dtype"));
    StoredTensor tensor{element == elements.end() ? Element::kByte : element->second,
                        data.substr(begin, end - begin), 0, entry.at("shape")};
    tensor.strides.resize(tensor.shape.size(), 1);
    for (size_t i = tensor.shape.size(); i-- > 1;)
      tensor.strides[i - 1] = tensor.strides[i] * tensor.shape[i];
    tensors_[name] = std::move(tensor);
  }
}

// NAME/data.pkl describes the tensors, and NAME/data/KEY holds each storage.
void Tensors::read_torch_zip() {
  const std::unique_ptr<archive, decltype(&archive_read_free)> zip(archive_read_new(), archive_read_free);
  archive_read_support_format_zip_seekable(zip.get());
  int status = archive_read_open_memory(zip.get(), file_.bytes().data(), file_.bytes().size());
  archive_entry* entry = nullptr;
  size_t total = 0;
  while (status == ARCHIVE_OK) {
    status = archive_read_next_header(zip.get(), &entry);
    if (status != ARCHIVE_OK) break;
    const std::string name = archive_entry_pathname(entry) != nullptr ? archive_entry_pathname(entry) : "";
    // Weights hardly compress, so a far larger size is false.
    const size_t size = archive_entry_size(entry);
    if (size > 4 * file_.bytes().size() - total) fail_damaged("an entry is too large");
    total += size;
    std::string& bytes = unzipped_[name.substr(name.find('/') + 1)];
    // Reading past the end makes libarchive compare the checksum.
    bytes.resize(size + 1);
    if (std::cmp_not_equal(archive_read_data(zip.get(), bytes.data(), bytes.size()), size))
      fail_damaged("an entry's checksum differs");
    bytes.pop_back();
  }
  if (status != ARCHIVE_EOF) fail_damaged("it is not a whole zip file");
  ByteCursor cursor(unzipped_["data.pkl"]);
  for (auto& [name, stored] : Pickle(cursor).tensors()) {
    stored.tensor.storage = unzipped_["data/" + stored.key];
    tensors_[name] = std::move(stored.tensor);
  }
}

// Before PyTorch 1.6: pickles of a magic number, a version, the system, the tensors and the storages' keys,
// and then each storage after its number of elements.
void Tensors::read_torch_stream() {
  ByteCursor cursor(file_.bytes());
  for (int skipped = 0; skipped < 3; ++skipped) static_cast<void>(Pickle(cursor));
  const Pickle state(cursor);
  std::map<std::string, std::string_view> storages;
  for (const std::string& key : Pickle(cursor).strings()) {
    const uint64_t count = std::min<uint64_t>(cursor.number(8), file_.bytes().size());
    storages[key] = cursor.take(count * size_of(state.element_of(key)));
  }
  for (auto& [name, stored] : state.tensors()) {
    stored.tensor.storage = storages[stored.key];
    tensors_[name] = std::move(stored.tensor);
  }
}

Dense Tensors::read(const std::string& name, size_t rows, size_t columns) const {
  const auto found = tensors_.find(name);
  if (found == tensors_.end())
    fail("{}: has no tensor {}; use the weights that belong to config.json", path_.string(), name);
  const StoredTensor& tensor = found->second;
  using Sizes = std::vector<uint64_t>;
  if (tensor.shape != Sizes{rows, columns} && (rows != 1 || tensor.shape != Sizes{columns})) {
    fail("{}: {} is {}, not {}x{}; use the weights that belong to config.json", path_.string(), name,
         fmt::join(tensor.shape, "x"), rows, columns);
  }
  if (tensor.element > Element::kFloat64)
    fail("{}: {} does not hold floats; use a checkpoint that is not quantised", path_.string(), name);
  if (tensor.strides.size() != tensor.shape.size() || !fits_storage(tensor))
    fail_damaged(name + " lies outside its data");
  Dense dense(rows, columns);
  if (tensor.element == Element::kFloat32) read_values<float>(tensor, dense);
  if (tensor.element == Element::kFloat16) read_values<hwy::float16_t>(tensor, dense);
  if (tensor.element == Element::kBfloat16) read_values<hwy::bfloat16_t>(tensor, dense);
  if (tensor.element == Element::kFloat64) read_values<double>(tensor, dense);
  // No trained weight comes near this, and larger ones could overflow.
  const float limit = tensor.element == Element::kFloat16 ? 65504 : 1e6F;
  if (!std::ranges::all_of(dense.values, [&](float value) { return std::abs(value) <= limit; }))
    fail_damaged(name + " holds a number that is no weight");
  return dense;
}

}  // namespace termwise::neural
