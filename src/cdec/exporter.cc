#include "cdec/exporter.h"

#include <fmt/format.h>

#include <numbers>

#include "hiero/weights.h"
#include "lm/arpa.h"

namespace termwise::cdec {

using namespace hiero;

Exporter::Exporter(const EngineFiles& model, const Language& source, const Path& folder)
    : folder_(folder),
      models_(model.grammar, model.language_models),
      source_words_(source, model.segmenter),
      weights_(read_weights(model.weights)),
      grammar_(folder / "grammar"),
      input_(folder / "input.plf") {}

void Exporter::add(const SourceSentence& sentence) {
  const Grammar& grammar = models_.grammar();
  const auto is_known = [&](std::string_view word) { return grammar.find(word) != kUnknownWord; };
  const WordLattice lattice =
      with_markers(lattice_of(source_words_.lattice(sentence.text, sentence.tokens, {}, is_known)));
  input_.write(format_plf(lattice) + '\n');
  Input input;
  for (uint32_t node = 0; node < lattice.size(); ++node) {
    for (const WordArc& arc : lattice[node])
      input.lattice.arcs.push_back({node, arc.to, grammar.find(arc.word)});
  }
  RuleCache rules(models_, weights_);
  Parser(rules).parse(input);
  for (const auto& [key, pattern] : rules.patterns()) {
    if (pattern != nullptr && written_.insert(key).second) write_rules(*pattern);
  }
}

void Exporter::write_rules(const PatternRules& rules) {
  const Grammar& grammar = models_.grammar();
  for (const Edges edges : {kNoEdgeGap, kLeftGap, kRightGap, kBothGaps}) {
    std::string source;
    std::vector<size_t> positions;  // of the words among the symbols
    size_t gaps = 0;
    for (size_t i = 0; i < rules.pattern.size; ++i) {
      if (i == 0 ? (edges & kLeftGap) != 0 : rules.pattern.gap_before(i))
        source += fmt::format(" [X,{}]", ++gaps);
      positions.push_back(i + gaps);
      source += ' ' + grammar.source_words()[rules.pattern.words[i]];
    }
    if ((edges & kRightGap) != 0) source += fmt::format(" [X,{}]", ++gaps);
    for (const Option& option : rules.options[edges]) {
      std::string target;
      std::string links;
      for (size_t j = 0; const Symbol symbol : option.target()) {
        target += symbol.is_gap() ? fmt::format(" [X,{}]", symbol.gap_index() + 1)
                                  : ' ' + grammar.target_words()[symbol.word];
        for (size_t i = 0; i < positions.size(); ++i) {
          if ((symbol.links >> i & 1) != 0) links += fmt::format(" {}-{}", positions[i], j);
        }
        ++j;
      }
      NamedFeatures features;
      for (size_t f = 0; const float value : option.features()) {
        if (value != 0 && f != kWords) features.emplace_back(kFeatureNames[f], value);
        ++f;
      }
      grammar_.write(
          fmt::format("[X] |||{} |||{} |||{} |||{}\n", source, target, format_features(features), links));
    }
  }
}

void Exporter::write_settings() const {
  Features weights = weights_;
  const auto take = [&](Feature feature) { return std::exchange(weights[feature], 0); };
  // cdec has these three under its own names, and counts a word as -1 / ln 10.
  const std::string renamed =
      fmt::format("WordPenalty {}\nLanguageModel_OOV {}\n{} {}\n",
                  -take(kWords) * std::numbers::ln10_v<float>, take(kUnknown), kLatticeCost, take(kLattice));
  write_file(folder_ / "weights", format_weights(weights) + renamed);
  std::string settings = fmt::format(
      "formalism=scfg\ngrammar=grammar\nadd_pass_through_rules=true\nscfg_max_span_limit={}\nfeature_"
      "function=WordPenalty\n",
      models_.grammar().shape().span);
  for (size_t m = 0; m < models_.language_models().size(); ++m) {
    const std::string_view name = kFeatureNames[kLanguageModel + m];
    const lm::Model& model = models_.language_models()[m];
    model.write(*lm::arpa_writer(folder_ / fmt::format("{}.arpa", name)));
    settings += fmt::format("feature_function=KLanguageModel -x -n {0} {0}.arpa", name);
    if (const lm::Members* members = model.members()) {
      std::string map;
      for (WordId word = kFirstWord; word < members->words.size(); ++word)
        map += fmt::format("{} {} 0\n", model.vocabulary()[members->classes[word]], members->words[word]);
      write_file(folder_ / "classes.map", map);
      settings += " -m classes.map";
    }
    settings += '\n';
  }
  write_file(folder_ / "cdec.ini", settings);
}

void Exporter::commit() {
  write_settings();
  grammar_.commit();
  input_.commit();
}

}  // namespace termwise::cdec
