#include "hiero/tuning.h"

#include <chrono>
#include <cmath>

#include "hiero/decoder.h"
#include "hiero/mert.h"
#include "hiero/problem.h"

namespace termwise::hiero {
namespace {

constexpr int kRounds = 5;
constexpr size_t kEdgesPerWord = 20;

// Numbers the words of one sentence's references and translations alike, ignoring case and spacing.
class ScoredWords {
 public:
  explicit ScoredWords(const Language& language) : language_(language) {}

  std::vector<uint32_t> of_text(const std::string& text) {
    std::vector<uint32_t> ids;
    for (const Token& token : tokenize(text, language_)) ids.push_back(vocabulary_.add(fold(token.in(text))));
    return ids;
  }

  Rows<Symbol> renumbered(const Rows<Symbol>& targets, const Problem& problem) const {
    Rows<Symbol> result;
    HashMap<WordId, WordId> ids{{kSentenceBegin, kSentenceBegin}, {kSentenceEnd, kSentenceEnd}};
    std::vector<Symbol> row;
    for (size_t i = 0; i < targets.size(); ++i) {
      row.assign(targets[i].begin(), targets[i].end());
      for (Symbol& symbol : row) {
        if (symbol.is_gap()) continue;
        const auto [entry, is_new] = ids.try_emplace(WordId{symbol.word});
        if (is_new) entry->second = vocabulary_.find(fold(problem.word(symbol.word).piece.text));
        symbol = Symbol::of(entry->second);
      }
      result.add(row);
    }
    return result;
  }

 private:
  const Language& language_;
  Vocabulary vocabulary_;
};

struct Lengths {
  double source;
  double target;
};

// A few references are often longer or shorter than usual by chance, and MERT would copy that. So their ratio
// of target to source words is shrunk towards the training corpus's, by how uncertain it is.
double length_factor(const std::vector<Lengths>& lengths, double corpus_ratio) {
  constexpr double kDomainSpread = 0.015;
  Lengths total{};
  for (const Lengths& length : lengths) total = {total.source + length.source, total.target + length.target};
  const double ratio = total.target / total.source;
  double variance = 0;
  for (const Lengths& length : lengths)
    variance += std::pow((length.target - ratio * length.source) / total.target, 2);
  const double difference = corpus_ratio / ratio - 1;
  // More than three standard errors is no chance, but another kind of text.
  const double chance = std::clamp(difference, -3 * std::sqrt(variance), 3 * std::sqrt(variance));
  return 1 + chance * variance / (variance + kDomainSpread * kDomainSpread);
}

}  // namespace

Features tune(const TuningSetup& setup, const std::vector<TuningExample>& examples, const Progress& progress,
              const std::function<bool(double)>& has_time) {
  const auto& [models, languages, source_words, start, fixed, seed] = setup;
  std::vector<ScoredWords> words(examples.size(), ScoredWords(languages.target));
  Objective objective{.prior = start, .fixed = fixed};
  std::vector<TuningSentence>& sentences = objective.sentences;
  std::vector<Lengths> lengths;
  for (size_t i = 0; i < examples.size(); ++i) {
    std::vector<std::vector<uint32_t>> references;
    for (const std::string& reference : examples[i].references)
      references.push_back(words[i].of_text(reference));
    sentences.push_back({BleuReferences(references), {}});
    Lengths& length =
        lengths.emplace_back(static_cast<double>(source_words.best_path(examples[i].source.text).size()), 0);
    for (const std::vector<uint32_t>& reference : references)
      length.target += static_cast<double>(reference.size()) / static_cast<double>(references.size());
  }

  // Adds a hypergraph to each sentence, and returns the objective for the best derivations.
  const auto decode = [&](const Features& weights, bool keep) {
    const Pool<Decoder> decoders([&] { return std::make_unique<Decoder>(models, weights); });
    std::vector<BleuCounts> counts(examples.size());
    parallel_for(examples.size(), [&](size_t i) {
      Problem problem(examples[i].source, models, languages, source_words);
      const size_t edges = keep ? kEdgesPerWord * (examples[i].source.tokens.size() + 2) : 0;
      Hypergraph graph = decoders.borrow()->decode(problem.input(), Beam::of(Beam::kDefaultPops), edges);
      graph.targets = words[i].renumbered(graph.targets, problem);
      const std::vector<WordId> best = KBest(graph, weights).get(0).value().words;
      counts[i] = sentences[i].references.compare(std::span(best).subspan(1, best.size() - 2));
      sentences[i].graphs.push_back(std::move(graph));
    });
    BleuCounts total;
    for (const BleuCounts& sentence : counts) total += sentence;
    return objective.bleu(total) - objective.cost(weights);
  };

  Features weights = objective.prior;
  if (examples.empty() || !has_time(0)) return weights;
  objective.length_factor = length_factor(lengths, models.grammar().length_ratio());
  std::pair<double, Features> best(-1, weights);
  Random random(seed);
  for (int round = 0; round <= kRounds; ++round) {
    const auto began = std::chrono::steady_clock::now();
    if (round > 0)
      weights = optimize(objective, weights, random,
                         [&](double share) { progress((round + share / 2) / (kRounds + 1)); });
    if (const double value = decode(weights, round < kRounds); value > best.first) best = {value, weights};
    // The next round has one more hypergraph to search, and the caller may want to decode once more after it.
    if (!has_time(3 * std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count())) break;
  }
  return best.second;
}

}  // namespace termwise::hiero
