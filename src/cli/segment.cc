#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "cdec/plf.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "korean/drawing.h"
#include "korean/morpheme_sampler.h"
#include "pipeline/manifest.h"
#include "text/words.h"

namespace termwise::cli {
namespace {

using Format = SegmentArguments::Format;
using Json = nlohmann::ordered_json;
using korean::Word;

constexpr size_t kBatchLines = 2000;

std::string best_line(std::string_view text, std::span<const Word> words) {
  std::string line;
  for (size_t end = 0; const Word& word : words) {
    for (const korean::Morpheme& morpheme : word.analyses[0].morphemes) {
      line += line.empty() ? "" : word.token.begin > end ? " " : "+";
      line += without_spaces(word.form(morpheme, text));
      end = word.token.end;
    }
  }
  return line;
}

std::string lattice_line(std::string_view text, std::span<const Word> words) {
  std::vector<hiero::Slot> slots;
  for (const Word& word : words) {
    hiero::Slot& slot = slots.emplace_back();
    for (const auto& [morphemes, probability] : word.analyses) {
      if (probability == 0) continue;
      slot.push_back({{}, std::log10(std::min(probability, 1.0F))});
      for (const korean::Morpheme& morpheme : morphemes)
        slot.back().words.push_back({without_spaces(word.form(morpheme, text))});
    }
  }
  return cdec::format_plf(cdec::lattice_of(slots));
}

std::string json_line(std::string_view line, std::string_view text, std::span<const Word> words) {
  const std::vector<size_t> chars = chars_before_nfc_offsets(line);
  Json list = Json::array();
  for (const Word& word : words) {
    Json& analyses = list.emplace_back(Json{{"text", word.token.in(text)},
                                            {"begin", chars[word.token.begin]},
                                            {"end", chars[word.token.end]}})["analyses"];
    for (const auto& [morphemes, probability] : word.analyses) {
      Json& items = analyses.emplace_back(Json{{"probability", probability}})["morphemes"];
      for (const korean::Morpheme& morpheme : morphemes) {
        const Span place = word.place(morpheme);
        items.push_back({{"form", word.form(morpheme, text)},
                         {"tag", korean::name_of(morpheme.tag)},
                         {"begin", chars[place.begin]},
                         {"end", chars[place.end]}});
      }
    }
  }
  return Json{{"words", list}}.dump();
}

class Segmenting {
 public:
  explicit Segmenting(const SegmentArguments& arguments) : arguments_(arguments), output_(arguments.output) {
    if (Language(arguments.language).code() != "ko")
      fail<UsageError>("only Korean can be segmented; use --lang ko");
    if (arguments.model) {
      const hiero::SegmenterFiles files =
          Manifest::read_statistical(*arguments.model).engine_files(*arguments.model).segmenter;
      if (files.scheme.segmentation == Segmentation::kNone)
        fail("{}: the model does not segment Korean", arguments.model->string());
      model_ = std::make_unique<korean::MorphemeModel>(files.morphemes, files.scheme.prior);
    }
    analyser_ = std::make_unique<korean::Analyser>(arguments.model.value_or(korean::Lexicon::installed()));
  }

  void run() {
    if (arguments_.learn.empty()) {
      LineReader reader(arguments_.input);
      for (std::vector<std::string> lines; !(lines = reader.next_batch(kBatchLines)).empty(); output_.flush())
        write(lines);
    } else {
      const std::vector<std::string> lines = read_lines(arguments_.input);
      learn(lines);
      for (size_t i = 0; i < lines.size(); i += kBatchLines)
        write(std::span(lines).subspan(i, std::min(kBatchLines, lines.size() - i)));
    }
    if (arguments_.format == Format::kSvg) output_.write(drawing_.svg());
    output_.commit();
  }

 private:
  void learn(std::vector<std::string> lines) {
    for (const Path& path : arguments_.learn) std::ranges::move(read_lines(path), std::back_inserter(lines));
    for (std::string& line : lines) line = to_nfc(line);
    const ScratchFolder folder;
    ProgressBar bar;
    korean::learn_morphemes(*analyser_, std::vector<std::string_view>(lines.begin(), lines.end()),
                            arguments_.prior, arguments_.seed, folder.path() / "model",
                            [&](double share) { bar.show("learning morphemes", share); });
    bar.finish();
    model_ = std::make_unique<korean::MorphemeModel>(folder.path() / "model", arguments_.prior);
  }

  std::vector<Word> analyse(std::string_view text) const {
    std::vector<Word> words = analyser_->analyse(text, tokenize(text, plain_));
    if (model_) model_->weigh(words);
    return words;
  }

  std::string formatted(std::string_view line) const {
    const std::string text = to_nfc(line);
    const std::vector<Word> words = analyse(text);
    if (arguments_.format == Format::kJson) return json_line(line, text, words);
    return arguments_.format == Format::kLattice ? lattice_line(text, words) : best_line(text, words);
  }

  void write(std::span<const std::string> lines) {
    if (arguments_.format == Format::kSvg) {
      for (const std::string& line : lines) {
        const std::string text = to_nfc(line);
        drawing_.add(text, analyse(text));
      }
      return;
    }
    std::vector<std::string> results(lines.size());
    parallel_for(lines.size(), [&](size_t i) { results[i] = formatted(lines[i]); });
    for (const std::string& result : results) output_.write(result + '\n');
  }

  const SegmentArguments& arguments_;
  OutputFile output_;
  Language plain_{"ko"};
  std::unique_ptr<korean::Analyser> analyser_;
  std::unique_ptr<korean::MorphemeModel> model_;
  korean::Drawing drawing_;
};

}  // namespace

void run_segment(const SegmentArguments& arguments) {
  check_not_among(arguments.output, {arguments.input});
  check_not_among(arguments.output, arguments.learn);
  Segmenting(arguments).run();
}

}  // namespace termwise::cli
