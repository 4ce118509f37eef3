// Features that are known by name, as in "Glue=2 LanguageModel=-8.5".
#pragma once

#include <string>
#include <vector>

#include "base/hash.h"
#include "formats/lines.h"

namespace termwise::cdec {

using NamedFeatures = std::vector<std::pair<std::string, double>>;
using Weights = StringMap<double>;

// A value without a name is PhraseModel_N, where N is its position. `file` is only for messages.
NamedFeatures parse_features(std::string_view text, const LineReader& file);
// Each with a space before it.
std::string format_features(const NamedFeatures& features);

double weight_of(const Weights& weights, std::string_view name);
double dot(const Weights& weights, const NamedFeatures& features);

// The parts of a line between "|||" words, without the spaces around them.
std::vector<std::string_view> split_fields(std::string_view line);

}  // namespace termwise::cdec
