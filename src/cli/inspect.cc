#include <fmt/format.h>

#include "base/fail.h"
#include "cli/console.h"
#include "cli/inputs.h"
#include "glossary/verifier.h"
#include "korean/analyser.h"
#include "mining/sheet.h"
#include "neural/inspection/neighbours.h"
#include "pipeline/pretrained.h"
#include "pipeline/segment.h"

namespace termwise::cli {
namespace {

FoundModel find(const TranslateArguments& arguments) {
  ProgressBar bar;
  return find_model(arguments.model, model_options(arguments, bar));
}

std::unique_ptr<neural::NeuralEngine> open_engine(const TranslateArguments& arguments) {
  const GlossaryOptions& languages = arguments.glossary.options;
  return open_neural(find(arguments), {languages.from, languages.to});
}

std::string describe(const neural::Architecture& shape) {
  const neural::Annotation& annotation = shape.annotation;
  return fmt::format(
      "layers: {}+{}\nwidth: {}\nfeed-forward: {}\nheads: {}\nparameters: {}\npieces: {}, of which {} are "
      "the target's\n"
      "annotation: {}{}\nbeam: {}\n",
      shape.encoder_layers, shape.decoder_layers, shape.width, shape.encoder_inner, shape.heads,
      neural::Layout(shape).size, shape.pieces, shape.targets, neural::name_of(annotation),
      annotation.shows_terms() && !annotation.general ? ", glossary only" : "", shape.beam);
}

bool holds(const std::string& text, const std::string& target, const Language& language) {
  return Verifier(text, language).locate(std::array{Constraint{.targets = {to_nfc(target)}}})[0].size() > 0;
}

}  // namespace

void run_inspect_model(const InspectArguments& arguments) {
  const FoundModel model = find(arguments);
  const Manifest& manifest = model.manifest;
  std::string text = fmt::format("engine: {}\n", manifest.neural ? "neural" : "statistical");
  if (!manifest.from.empty()) text += fmt::format("languages: {} to {}\n", manifest.from, manifest.to);
  if (manifest.neural)
    text += describe(neural::MappedWeights(model.folder / neural::kWeightsFile).get().shape);
  for (const std::string& name : manifest.files)
    text += fmt::format("file: {}, {} bytes\n", name, std::filesystem::file_size(model.folder / name));
  write_file(arguments.output, text);
}

void run_inspect_neighbors(const InspectArguments& arguments) {
  const auto engine = open_engine(arguments);
  mining::Sheet sheet(arguments.output);
  sheet.add_row({"word", "neighbour", "cosine"});
  for (size_t i = 0; const std::string& word : arguments.words) {
    check_utf8(word, "word", ++i);
    const std::vector<neural::Neighbour> nearest =
        neural::nearest_neighbours(engine->weights(), engine->subwords(), to_nfc(word), arguments.count);
    if (nearest.empty()) fail("the model has no pieces for \"{}\"", word);
    for (const auto& [piece, cosine] : nearest) sheet.add_row({word, piece, fmt::format("{:.3f}", cosine)});
  }
  sheet.commit();
}

void run_inspect_attention(const InspectArguments& arguments) {
  check_not_among(arguments.output, files_of(arguments.glossary));
  check_utf8(arguments.sentence, "sentence", 1);
  const auto engine = open_engine(arguments);
  const LanguagePair& languages = *engine->languages();
  const Glossary glossary = load_glossary(arguments.glossary, languages.source.tag(), languages.target.tag());
  const Segment segment =
      Segmenter(engine->languages()).analyse({arguments.sentence, {}}, glossary, Segmenter::Mode::kLearn);
  if (segment.sentences.empty()) fail("the sentence has nothing to translate");
  const auto [source, output] = engine->translate_unaided(segment.sentences[0].source);
  write_file(arguments.output,
             neural::draw_attention(engine->weights(), engine->subwords(), source, output, arguments.map));
}

void run_inspect_missed(const InspectArguments& arguments) {
  check_not_among(arguments.output, files_of(arguments.glossary));
  check_not_among(arguments.output, {arguments.input, arguments.reference.value_or("-")});
  SourceReader reader(arguments.input, arguments.glossary.terms);
  const std::vector<std::string> references =
      arguments.reference ? read_lines(*arguments.reference) : std::vector<std::string>();
  const Translator translator = open_translator(arguments);
  const Glossary glossary = load_glossary(arguments.glossary, translator.from(), translator.to());
  const Language language = korean::analysed(Language(translator.to()));
  TranslateOptions options = arguments.options;
  options.enforce = false;
  mining::Sheet sheet(arguments.output);
  std::vector<std::string> header{"line", "term", "wanted", "source", "translation"};
  if (arguments.reference) header.insert(header.end(), {"reference", "reference has it"});
  sheet.add_row(header);

  size_t done = 0;
  size_t terms = 0;
  size_t missed = 0;
  for (std::vector<Line> lines; !(lines = reader.next_batch()).empty();) {
    if (arguments.reference && done + lines.size() > references.size())
      fail("{}: has only {} lines, fewer than the input", arguments.reference->string(), references.size());
    for (auto line = lines.begin();
         const Translation& translation : translator.translate(lines, glossary, options)) {
      terms += translation.terms.size();
      for (const TermUse& term : translation.terms) {
        if (term.how != TermUse::How::kMissed) continue;
        ++missed;
        std::vector<std::string> row{std::to_string(done + 1), term.source, term.target, line->text,
                                     translation.text()};
        if (arguments.reference)
          row.insert(row.end(), {references[done],
                                 holds(to_nfc(references[done]), term.target, language) ? "yes" : "no"});
        sheet.add_row(row);
      }
      ++done;
      ++line;
    }
  }
  if (references.size() > done)
    fail("{}: has {} lines, and the input {}", arguments.reference.value_or("").string(), references.size(),
         done);
  sheet.commit();
  say(fmt::format("unaided, the model missed {} of {} terms", missed, terms));
}

}  // namespace termwise::cli
