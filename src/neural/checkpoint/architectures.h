// What differs between the kinds of checkpoint, and what their readers share.
#pragma once

#include <nlohmann/json.hpp>

#include "neural/checkpoint/tensors.h"
#include "neural/parameters.h"
#include "neural/subwords.h"

namespace termwise::neural {

// A JSON object in a file. Its errors name the file.
class Settings {
 public:
  Settings() = default;
  explicit Settings(const Path& path);

  // `fallback` stands for a key that is missing or null.
  template <class T>
  T get(const std::string& key, const T& fallback) const {
    try {
      return json_.contains(key) && !json_[key].is_null() ? json_[key].get<T>() : fallback;
    } catch (const nlohmann::json::exception&) {
      refuse(key);
    }
  }
  // From 1 to `most`.
  size_t size(const std::string& key, size_t most, int64_t fallback = 0) const;
  // Below `count`.
  PieceId id(const std::string& key, size_t count, int64_t fallback) const;
  const nlohmann::json& json() const { return json_; }
  [[noreturn]] void refuse(const std::string& key) const;

 private:
  Path path_;
  nlohmann::json json_ = nlohmann::json::object();
};

constexpr size_t kMostLayers = 256;
constexpr size_t kMostHeads = 128;
constexpr size_t kWidest = 1 << 17;
constexpr size_t kMostPieces = 1 << 22;

struct Conversion {
  const std::map<std::string, Path>& files;
  const Settings& config;
  const Tensors& tensors;
  bool exact;
  Parameters parameters;
  PieceLists pieces;             // by the checkpoint's ids
  std::string source_segmenter;  // the names of the two SentencePiece models in `files`
  std::string target_segmenter;

  // The named layers follow each other in `affine`.
  void read(const Layout::Affine& affine, const std::vector<std::string>& names);
};

// Adds the rows of `more`.
inline void append(Dense& matrix, const Dense& more) { matrix.values.append_range(more.values); }

// The key of the weights in Conversion::files.
constexpr const char* kWeightsKey = "weights";

// OPUS-MT and other models that Marian trained (Junczys-Dowmunt et al., 2018).
void read_marian(Conversion& conversion);

// The original T5 (Raffel et al., 2020), which was trained to translate when its input starts with a prompt.
bool is_translating_t5(const Settings& config);
void read_t5(Conversion& conversion);

}  // namespace termwise::neural
