#include "hiero/class_model.h"

#include "align/word_classes.h"
#include "lm/estimator.h"
#include "lm/model_writer.h"

namespace termwise::hiero {

void write_class_model(const Text& text, const Path& path, const lm::Workspace& workspace,
                       const Progress& progress) {
  constexpr size_t kClasses = 200;
  constexpr size_t kOrder = 6;
  const std::vector<uint8_t> classes = align::word_classes(text, kClasses);
  const auto name = [&](const std::string& word) {
    return "C" + std::to_string(classes[text.vocabulary.find(word)]);
  };
  const Text classed = text.mapped(name);
  lm::Members members{text.vocabulary, {kUnknownWord, kSentenceBegin, kSentenceEnd}};
  for (WordId word = kFirstWord; word < text.vocabulary.size(); ++word)
    members.classes.push_back(classed.vocabulary.find(name(text.vocabulary[word])));
  lm::estimate(classed, kOrder, *lm::model_writer(path, workspace, std::move(members)), workspace, progress);
}

}  // namespace termwise::hiero
