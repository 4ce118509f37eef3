// The neural engine: a converted Transformer, searched so that it keeps its constraints.
#pragma once

#include "neural/batches.h"
#include "neural/parts.h"

namespace termwise::neural {

class NeuralEngine final : public Engine {
 public:
  // `from` and `to` may be empty where the model knows them. `name` is for messages. On another device than
  // the CPU, the folder must have a kParametersFile.
  NeuralEngine(const Path& folder, const std::string& name, const std::string& from, const std::string& to,
               const std::string& device = "cpu", bool exact = false);

  const std::shared_ptr<const LanguagePair>& languages() const { return languages_; }
  bool reads_terms() const override { return weights_.get().shape.annotation.shows_terms(); }
  std::vector<std::vector<TargetSentence>> translate(const std::vector<SourceSentence>& sentences,
                                                     const Search& search) const override;

  const Weights& weights() const { return weights_.get(); }
  const Subwords& subwords() const { return subwords_; }
  // What the model reads of a sentence, and what it writes when nothing is demanded of it.
  std::pair<Source, Pieces> translate_unaided(const SourceSentence& sentence) const;

 private:
  MappedWeights weights_;
  Subwords subwords_;
  Direction direction_;
  std::shared_ptr<const LanguagePair> languages_;
  Reader reader_;
  Batches batches_;
};

}  // namespace termwise::neural
