#include "cdec/named_features.h"

#include "base/fail.h"
#include "base/strings.h"

namespace termwise::cdec {

NamedFeatures parse_features(std::string_view text, const LineReader& file) {
  NamedFeatures features;
  for_each_piece(
      text, [](char c) { return is_ascii_space(c) || c == ';'; },
      [&](std::string_view item) {
        const size_t equals = item.find('=');
        const std::optional<double> value = parse_finite(item.substr(equals + 1));
        if (!value || equals == 0)
          fail("{}: expected a feature as Name=number, not \"{}\"", file.place(), item);
        features.emplace_back(equals == std::string_view::npos
                                  ? fmt::format("PhraseModel_{}", features.size())
                                  : std::string(item.substr(0, equals)),
                              *value);
      });
  return features;
}

std::string format_features(const NamedFeatures& features) {
  std::string text;
  for (const auto& [name, value] : features)
    fmt::format_to(std::back_inserter(text), " {}={:.6g}", name, value);
  return text;
}

double weight_of(const Weights& weights, std::string_view name) {
  const auto found = weights.find(name);
  return found == weights.end() ? 0 : found->second;
}

double dot(const Weights& weights, const NamedFeatures& features) {
  double sum = 0;
  for (const auto& [name, value] : features) sum += weight_of(weights, name) * value;
  return sum;
}

std::vector<std::string_view> split_fields(std::string_view line) {
  std::vector<std::string_view> fields(1);
  for_each_piece(line, is_ascii_space, [&](std::string_view word) {
    if (word == "|||") {
      fields.emplace_back();
    } else {
      fields.back() = {fields.back().empty() ? word.begin() : fields.back().begin(), word.end()};
    }
  });
  return fields;
}

}  // namespace termwise::cdec
