// Times language-model queries on text that is already numbered, as KenLM's kenlm_benchmark does.
// Prints queries per second of CPU time: for running text, then for one word at a time.
#include <fmt/format.h>

#include <ctime>
#include <iostream>
#include <numeric>

#include "base/strings.h"
#include "formats/lines.h"
#include "lm/model.h"

namespace {

using namespace termwise;

template <class Work>
void report(size_t queries, const Work& work) {
  const std::clock_t start = std::clock();
  const double total = work();
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  fmt::print("{:.0f} {:.1f}\n", static_cast<double>(queries) / seconds, total);
}

void run(const Path& model_file, const Path& text_file) {
  const lm::Model model(model_file);
  std::vector<WordId> text;
  for (LineReader reader(text_file); const auto line = reader.next(); text.push_back(kSentenceEnd)) {
    for (const std::string_view word : split_words(*line)) text.push_back(model.vocabulary().find(word));
  }
  std::vector<float> scores(text.size());
  report(text.size(), [&] {
    model.score_text(text, scores);
    return std::accumulate(scores.begin(), scores.end(), 0.0);
  });
  report(text.size(), [&] {
    double total = 0;
    lm::State state = model.sentence_begin();
    for (const WordId word : text) {
      total += model.score(state, word).log_probability;
      if (word == kSentenceEnd) state = model.sentence_begin();
    }
    return total;
  });
}

}  // namespace

int main(int count, char** arguments) {
  try {
    if (count != 3) throw std::invalid_argument("usage: lm_queries MODEL TEXT");
    run(arguments[1], arguments[2]);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
