#include <cmath>
#include <utility>

#include "base/fail.h"
#include "base/strings.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "formats/lines.h"
#include "korean/analyser.h"
#include "lm/arpa.h"
#include "lm/estimator.h"
#include "lm/mixture.h"
#include "lm/model_writer.h"
#include "text/unicode.h"
#include "text/words.h"

namespace termwise::cli {
namespace {

constexpr size_t kQueryBlock = 1 << 14;

lm::Workspace workspace_for(const LmArguments& arguments) {
  return {arguments.memory, arguments.scratch ? *arguments.scratch : std::filesystem::temp_directory_path()};
}

std::unique_ptr<lm::NgramSink> writer_for(const LmArguments& arguments) {
  check_not_among(arguments.model, arguments.texts);
  check_not_among(arguments.model, arguments.models);
  const bool as_arpa = arguments.model == "-" || arguments.model.extension() == ".arpa";
  return as_arpa ? lm::arpa_writer(arguments.model)
                 : lm::model_writer(arguments.model, workspace_for(arguments));
}

lm::Model word_model(const Path& path, const LmArguments& arguments) {
  lm::Model model(path, workspace_for(arguments));
  if (model.members() != nullptr) fail("{}: a model of word classes can only be queried", path.string());
  return model;
}

// Calls on_word for each word of the texts, and on_end after each line.
template <class OnWord, class OnEnd>
void read_texts(const LmArguments& arguments, const OnWord& on_word, const OnEnd& on_end) {
  std::optional<Language> language;
  if (arguments.language) language = korean::analysed(Language(*arguments.language));
  for (const Path& path : arguments.texts.empty() ? std::vector<Path>{"-"} : arguments.texts) {
    for (LineReader reader(path); const auto line = reader.next(); on_end()) {
      if (language) {
        for (const std::string& word : words_of(to_lower(*line, language->code()), &*language))
          on_word(as_ordinary_word(word));
      } else {
        for_each_piece(*line, is_ascii_space,
                       [&](std::string_view word) { on_word(as_ordinary_word(word)); });
      }
    }
  }
}

struct Totals {
  double log_probability = 0;
  double unknown_log_probability = 0;
  size_t tokens = 0;
  size_t unknown = 0;

  void add(const Totals& other) {
    log_probability += other.log_probability;
    unknown_log_probability += other.unknown_log_probability;
    tokens += other.tokens;
    unknown += other.unknown;
  }
};

double perplexity(double log_probability, size_t tokens) {
  return std::pow(10, -log_probability / static_cast<double>(tokens));
}

}  // namespace

void run_lm_train(const LmArguments& arguments) {
  const std::unique_ptr<lm::NgramSink> writer = writer_for(arguments);
  lm::Estimator estimator(arguments.order, workspace_for(arguments));
  Vocabulary vocabulary;
  std::vector<WordId> sentence;
  ProgressBar bar;
  bar.show("counting", 0);
  read_texts(
      arguments, [&](std::string_view word) { sentence.push_back(vocabulary.add(word)); },
      [&] {
        estimator.add(sentence);
        sentence.clear();
      });
  if (vocabulary.size() == kFirstWord)
    fail("{}: the text is empty", arguments.texts.empty() ? "standard input" : arguments.texts[0].string());
  estimator.estimate(vocabulary, *writer, [&](double share) { bar.show("estimating", share); });
  bar.finish();
}

void run_lm_convert(const LmArguments& arguments) {
  const Path& path = arguments.models.at(0);
  if (!ArrayReader::holds(path, lm::kModelFormat.kind)) return lm::read_arpa(path, *writer_for(arguments));
  word_model(path, arguments).write(*writer_for(arguments));
}

void run_lm_mix(const LmArguments& arguments) {
  const std::unique_ptr<lm::NgramSink> writer = writer_for(arguments);
  Text held_out;
  std::vector<std::string> sentence;
  read_texts(
      arguments, [&](std::string_view word) { sentence.emplace_back(word); },
      [&] { held_out.add(std::exchange(sentence, {})); });
  if (held_out.sentences.items().empty()) fail("{}: the text is empty", arguments.texts.at(0).string());
  std::vector<lm::Model> models;
  for (const Path& path : arguments.models) models.push_back(word_model(path, arguments));
  lm::Mixture mixture(models);
  mixture.fit(held_out);
  for (size_t m = 0; m < models.size(); ++m)
    say(fmt::format("{}: weight {:.4f}", arguments.models[m].string(), mixture.weights()[m]));
  ProgressBar bar;
  mixture.write(*writer, [&](double share) { bar.show("mixing", share); });
  bar.finish();
}

void run_lm_query(const LmArguments& arguments) {
  const lm::Model model(arguments.model, workspace_for(arguments));
  OutputFile output("-");
  Totals all;
  std::vector<WordId> text;
  std::vector<float> scores;
  const auto score = [&] {
    scores.resize(text.size());
    model.score_text(text, scores);
    Totals line;
    for (size_t i = 0; i < text.size(); ++i) {
      const bool unknown = text[i] == kUnknownWord;
      line.add({scores[i], unknown ? scores[i] : 0, 1, unknown ? 1U : 0U});
      if (text[i] != kSentenceEnd) continue;
      if (arguments.by_line)
        output.write(fmt::format("{:.4f}\t{}\t{}\n", line.log_probability, line.tokens, line.unknown));
      all.add(std::exchange(line, {}));
    }
    text.clear();
  };
  read_texts(
      arguments, [&](std::string_view word) { text.push_back(model.number_of(word)); },
      [&] {
        text.push_back(kSentenceEnd);
        if (text.size() >= kQueryBlock) score();
      });
  score();
  if (all.tokens == 0) fail("there is no text to score");
  if (!arguments.by_line) {
    output.write(fmt::format(
        "perplexity\t{:.4f}\nperplexity without unknown words\t{:.4f}\ntokens\t{}\nunknown words\t{}\n",
        perplexity(all.log_probability, all.tokens),
        perplexity(all.log_probability - all.unknown_log_probability, all.tokens - all.unknown), all.tokens,
        all.unknown));
  }
  output.commit();
}

}  // namespace termwise::cli
