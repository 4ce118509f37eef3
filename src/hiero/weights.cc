#include "hiero/weights.h"

#include "base/fail.h"
#include "base/strings.h"
#include "formats/lines.h"

namespace termwise::hiero {

StringMap<double> read_named_weights(const Path& path) {
  StringMap<double> weights;
  LineReader reader(path);
  while (const auto line = reader.next()) {
    const std::vector<std::string_view> fields = split_any(*line, " \t\r=");
    if (fields.empty() || fields[0].starts_with('#')) continue;
    const std::optional<double> value = parse_finite(fields.back());
    if (fields.size() != 2 || !value)
      fail("{}: expected the name of a feature and its weight", reader.place());
    if (!weights.emplace(fields[0], *value).second)
      fail("{}: {} has a weight already", reader.place(), fields[0]);
  }
  if (weights.empty()) fail("{}: the file has no weights", reader.name());
  return weights;
}

Features read_weights(const Path& path) {
  Features weights{};
  for (const auto& [name, value] : read_named_weights(path)) {
    const size_t feature = std::ranges::find(kFeatureNames, name) - kFeatureNames.begin();
    if (feature == kFeatureCount) fail("{}: there is no feature named {}", path.string(), name);
    weights[feature] = static_cast<float>(value);
  }
  return weights;
}

std::string format_weights(const Features& weights) {
  std::string text;
  for (size_t f = 0; f < kFeatureCount; ++f) {
    if (weights[f] != 0) text += fmt::format("{} {}\n", kFeatureNames[f], weights[f]);
  }
  return text;
}

}  // namespace termwise::hiero
