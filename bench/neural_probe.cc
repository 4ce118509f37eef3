// Reaches below the pipeline, for comparisons with other runtimes.
//
// neural_probe logits CHECKPOINT fp32|int8
//   Reads lines "SOURCE IDS ||| TARGET IDS". For each target position, writes every log-probability and then
//   every logit, as floats.
// neural_probe time CHECKPOINT BEAM BATCH THREADS LENGTH
//   Reads text, and prints the seconds that it takes to write LENGTH pieces for each line, BATCH lines at a
//   time.
#include <chrono>
#include <iostream>

#include "base/fail.h"
#include "base/strings.h"
#include "neural/batches.h"
#include "neural/transformer.h"
#include "pipeline/pretrained.h"

namespace termwise::neural {
namespace {

void write_logits(const Weights& weights) {
  const auto ids = [](std::string_view text) {
    Pieces pieces;
    for (const std::string_view word : split_words(text)) pieces.push_back(std::stoul(std::string(word)));
    return pieces;
  };
  Transformer transformer(weights);
  for (std::string line; std::getline(std::cin, line);) {
    const std::vector<std::string_view> sides = split(line, "|||");
    Source source;
    for (const PieceId piece : ids(sides.at(0))) source.add(std::array{weights.shape.source_begin + piece});
    const std::vector<Encoding> encodings = transformer.encode(std::array<const Source*, 1>{&source});
    auto prefix = std::make_shared<Prefix>(nullptr, weights.shape.start);
    for (const PieceId next : ids(sides.at(1))) {
      const OutputLayer& output =
          transformer.step(std::array{Transformer::Row{encodings.data(), prefix.get(), 5}});
      const size_t size = weights.shape.targets - kTags;
      std::vector<float> values(2 * size);
      for (PieceId piece = 0; piece < size; ++piece) {
        values[piece] = output.log_probability(0, piece);
        values[size + piece] = output.logit(0, piece);
      }
      std::cout << bytes_of(std::span(values));
      prefix = std::make_shared<Prefix>(prefix, next, prefix->length + 1);
    }
  }
}

void time_search(const Weights& weights, const Subwords& subwords, size_t beam, size_t batch, size_t length) {
  std::vector<Task> tasks;
  for (std::string line; std::getline(std::cin, line);) {
    Task& task = tasks.emplace_back(Task{.goals = {{.beam = beam}}});
    task.shortest = task.longest = length;
    task.source.add(subwords.read(line));
    task.source.add(std::array{subwords.source_end()});
  }
  const Batches batches(cpu_runtime(weights), subwords);
  const auto start = std::chrono::steady_clock::now();
  for (size_t i = 0; i < tasks.size(); i += batch)
    batches.search(std::span(tasks).subspan(i, std::min(batch, tasks.size() - i)));
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << '\n';
}

void probe(const std::vector<std::string>& words) {
  const bool exact = words.at(3) == "fp32";
  const Path folder =
      find_model(words[2], {.precision = exact ? Precision::kFloat32 : Precision::kInt8}).folder;
  const MappedWeights weights(folder / kWeightsFile);
  if (words[1] == "logits") return write_logits(weights.get());
  with_threads(std::stoi(words.at(5)), [&] {
    time_search(weights.get(), Subwords(folder / kSubwordsFile), std::stoul(words[3]), std::stoul(words[4]),
                std::stoul(words.at(6)));
  });
}

}  // namespace
}  // namespace termwise::neural

int main(int count, char** arguments) {
  try {
    termwise::neural::probe({arguments, arguments + count});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
