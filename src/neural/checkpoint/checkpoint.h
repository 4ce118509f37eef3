// A translation model in Hugging Face's layout, and its conversion to Termwise's.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "neural/parameters.h"

namespace termwise::neural {

class Checkpoint {
 public:
  // Gives the path of one of these files, the earlier by choice, or nothing if the model has none of them.
  using Find = std::function<std::optional<Path>(const std::vector<std::string>& names)>;

  // Asks for the files that it needs, and refuses another architecture before it asks for the weights. `name`
  // is for messages.
  Checkpoint(const std::string& name, const Find& find);

  // Changes when a file does.
  uint64_t fingerprint() const;
  // Writes kSubwordsFile into the folder. `exact` lets the model write every piece, as transformers does.
  Parameters read(const Path& folder, bool exact) const;

 private:
  std::map<std::string, Path> files_;
};

}  // namespace termwise::neural
