#include "hiero/weights.h"

#include <cmath>

#include "base/fail.h"
#include "base/strings.h"
#include "formats/lines.h"

namespace termwise::hiero {

Features read_weights(const Path& path) {
  Features weights{};
  LineReader reader(path);
  while (const auto line = reader.next()) {
    const std::vector<std::string_view> fields = split_words(*line);
    if (fields.empty()) continue;
    const size_t feature = std::ranges::find(kFeatureNames, fields[0]) - kFeatureNames.begin();
    const float value = parse_number<float>(fields.back()).value_or(NAN);
    if (fields.size() != 2 || feature == kFeatureCount || !std::isfinite(value)) {
      fail("{}: expected the name of a feature and its weight", reader.place());
    }
    weights[feature] = value;
  }
  return weights;
}

void write_weights(const Path& path, const Features& weights) {
  std::string text;
  for (size_t f = 0; f < kFeatureCount; ++f) {
    if (weights[f] != 0) text += fmt::format("{} {}\n", kFeatureNames[f], weights[f]);
  }
  write_file(path, text);
}

}  // namespace termwise::hiero
