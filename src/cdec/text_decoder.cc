#include "cdec/text_decoder.h"

#include <map>

#include "base/fail.h"
#include "base/strings.h"
#include "cdec/text_parser.h"
#include "hiero/cube_pruner.h"
#include "hiero/weights.h"
#include "text/unicode.h"

namespace termwise::cdec {
namespace {

struct Segment {
  std::string_view text;
  std::vector<Path> grammars;
  std::optional<size_t> id;
};

// What follows </seg> is a reference translation.
Segment parse_segment(std::string_view line, const std::string& place) {
  if (!trim(line).starts_with("<seg ")) return {line};
  const size_t open = line.find('>');
  const size_t close = line.rfind("</seg>");
  const std::vector<std::string_view> quoted = split(line.substr(0, open), "\"");
  if (close == std::string_view::npos || close < open || quoted.size() % 2 == 0)
    fail("{}: expected <seg name=\"value\"> text </seg>", place);
  Segment segment{line.substr(open + 1, close - open - 1)};
  for (size_t i = 0; i + 1 < quoted.size(); i += 2) {
    const std::vector<std::string_view> words = split_any(quoted[i], " \t=");
    if (words.empty()) fail("{}: an attribute of <seg> has no name", place);
    if (words.back().starts_with("grammar")) segment.grammars.emplace_back(quoted[i + 1]);
    if (words.back() != "id") continue;
    segment.id = parse_number<size_t>(quoted[i + 1]);
    if (!segment.id) fail("{}: the id is not a number", place);
  }
  return segment;
}

bool has_markers(const WordLattice& lattice, const std::string& place) {
  const bool marked = !lattice.empty() && lattice[0][0].word == "<s>";
  for (size_t node = 0; node < lattice.size(); ++node) {
    for (const WordArc& arc : lattice[node]) {
      if ((arc.word == "<s>") != (marked && node == 0) ||
          (arc.word == "</s>") != (marked && arc.to == lattice.size()))
        fail("{}: <s> and </s> must start and end every path, or be left out", place);
    }
  }
  return marked;
}

}  // namespace

TextDecoder::TextDecoder(const Path& weights, std::span<const Path> grammars,
                         std::span<const Path> language_models)
    : weights_(hiero::read_named_weights(weights)) {
  if (language_models.size() > hiero::kMostLanguageModels)
    fail<UsageError>("the limit is {} language models", hiero::kMostLanguageModels);
  for (const Path& path : grammars) {
    if (grammars_.emplace_back(path, weights_).empty()) fail("{}: the file has no rules", path.string());
  }
  for (const Path& path : language_models) language_models_.emplace_back(path);
}

Decoded TextDecoder::decode(std::string_view line, const std::string& place,
                            const SearchOptions& options) const {
  using namespace hiero;
  const Segment segment = parse_segment(line, place);
  WordLattice lattice = parse_lattice(segment.text, place);
  if (lattice.size() > kMostNodes)
    fail("{}: the line has {} words or nodes, and the limit is {}", place, lattice.size(), kMostNodes);
  const bool marked = has_markers(lattice, place);
  if (!marked) lattice = with_markers(std::move(lattice));
  std::vector<TextGrammar> own_grammars;
  for (const Path& path : segment.grammars) own_grammars.emplace_back(path, weights_);

  std::vector<size_t> searched{kGlue};
  for (size_t m = 0; m < language_models_.size(); ++m) searched.push_back(kLanguageModel + m);
  Features weights{};
  weights[kRuleScore] = weights[kLattice] = 1;
  for (const size_t feature : searched)
    weights[feature] = static_cast<float>(weight_of(weights_, kFeatureNames[feature]));
  OptionScorer scorer(language_models_, {}, weights);
  TextParser parser(lattice, marked, weights_, scorer, options.longest_span);
  for (const TextGrammar& grammar : grammars_) parser.add(grammar);
  for (const TextGrammar& grammar : own_grammars) parser.add(grammar);
  const Hypergraph graph =
      CubePruner(scorer).search(parser.chart(), {options.pops, HUGE_VALF}, options.n_best > 1 ? SIZE_MAX : 0);

  Decoded result{segment.id};
  KBest k_best(graph, weights);
  while (auto derivation = result.hypotheses.size() < options.n_best ? k_best.get(result.hypotheses.size())
                                                                     : std::nullopt) {
    // Markers that were added are glued on, which cdec does not count.
    if (!marked) derivation->features[kGlue] = std::max(derivation->features[kGlue] - 2, 0.0F);
    std::map<std::string, double, std::less<>> sums;
    for (const size_t feature : searched)
      sums[std::string(kFeatureNames[feature])] = derivation->features[feature];
    for (const Origin origin : derivation->origins) {
      for (const auto& [name, value] : parser.features(origin)) sums[name] += value;
    }
    std::erase_if(sums, [](const auto& sum) { return sum.second == 0; });
    Hypothesis& hypothesis = result.hypotheses.emplace_back("", NamedFeatures(sums.begin(), sums.end()));
    hypothesis.score = dot(weights_, hypothesis.features);
    for (const WordId id : derivation->words) {
      if (marked || (id != kSentenceBegin && id != kSentenceEnd))
        hypothesis.text.append(hypothesis.text.empty() ? "" : " ").append(parser.word(id));
    }
  }
  return result;
}

}  // namespace termwise::cdec
