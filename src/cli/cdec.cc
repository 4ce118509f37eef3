#include "base/fail.h"
#include "cdec/exporter.h"
#include "cli/commands.h"
#include "hiero/weights.h"
#include "pipeline/manifest.h"
#include "pipeline/segment.h"

namespace termwise::cli {
namespace {

constexpr size_t kBatchLines = 64;

void write_list(size_t id, std::span<const cdec::Hypothesis> list, const CdecArguments& arguments,
                OutputFile& output) {
  for (const cdec::Hypothesis& hypothesis : list.first(std::min(list.size(), arguments.search.n_best)))
    output.write(arguments.list_candidates ? cdec::format_hypothesis(id, hypothesis)
                                           : hypothesis.text + '\n');
}

void check_output(const CdecArguments& arguments) {
  for (const std::vector<Path>& read :
       {{arguments.input, arguments.weights}, arguments.grammars, arguments.language_models})
    check_not_among(arguments.output, read);
}

}  // namespace

void run_cdec_decode(const CdecArguments& arguments) {
  check_output(arguments);
  LineReader reader(arguments.input);
  OutputFile output(arguments.output);
  const cdec::TextDecoder decoder(arguments.weights, arguments.grammars, arguments.language_models);
  for (std::vector<std::string> lines; !(lines = reader.next_batch(kBatchLines)).empty(); output.flush()) {
    const size_t first = reader.line_number() - lines.size();
    std::vector<cdec::Decoded> results(lines.size());
    parallel_for(lines.size(), [&](size_t i) {
      results[i] =
          decoder.decode(lines[i], fmt::format("{}:{}", reader.name(), first + i + 1), arguments.search);
    });
    for (size_t i = 0; i < lines.size(); ++i)
      write_list(results[i].id.value_or(first + i), results[i].hypotheses, arguments, output);
  }
  output.commit();
}

void run_cdec_rerank(const CdecArguments& arguments) {
  check_output(arguments);
  const cdec::Weights weights = hiero::read_named_weights(arguments.weights);
  OutputFile output(arguments.output);
  cdec::read_k_best(arguments.input, [&](size_t id, std::vector<cdec::Hypothesis>& list) {
    for (cdec::Hypothesis& hypothesis : list) hypothesis.score = cdec::dot(weights, hypothesis.features);
    std::ranges::stable_sort(list, std::greater(), &cdec::Hypothesis::score);
    write_list(id, list, arguments, output);
  });
  output.commit();
}

void run_cdec_export(const CdecArguments& arguments) {
  const Path destination =
      std::filesystem::weakly_canonical(std::filesystem::absolute(arguments.output) / "").parent_path();
  if (std::filesystem::exists(arguments.output))
    fail("{}: exists already; choose another --out", arguments.output.string());
  const Manifest manifest = Manifest::read_statistical(arguments.model);
  const auto languages = manifest.languages(arguments.model);
  const Segmenter segmenter(languages);
  const ScratchFolder scratch(destination.parent_path());
  const Path folder = scratch.path() / "export";
  std::filesystem::create_directory(folder);
  cdec::Exporter exporter(manifest.engine_files(arguments.model), languages->source, folder);
  for (LineReader reader(arguments.input); const auto line = reader.next();) {
    const Segment segment = segmenter.analyse({std::string(*line), {}}, {}, Segmenter::Mode::kLearn);
    const SourceSentence sentence =
        segment.sentences.empty() ? SourceSentence() : segment.sentences[0].source;
    if (sentence.tokens.size() > Segmenter::kLongestSentence)
      fail("{}: the line has more than the limit of {} tokens; divide it into sentences", reader.place(),
           Segmenter::kLongestSentence);
    exporter.add(sentence);
  }
  exporter.commit();
  std::filesystem::rename(folder, destination);
}

}  // namespace termwise::cli
