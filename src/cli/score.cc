#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "base/strings.h"
#include "cli/inputs.h"
#include "glossary/verifier.h"
#include "korean/analyser.h"
#include "metrics/alignment_error.h"
#include "metrics/bleu.h"
#include "metrics/chrf.h"
#include "metrics/term_success.h"
#include "pipeline/segment.h"

namespace termwise::cli {
namespace {

class Scorer {
 public:
  explicit Scorer(const ScoreArguments& arguments)
      : arguments_(arguments), hypotheses_(read_lines(arguments.hypothesis)) {
    if (hypotheses_.empty()) fail("{}: the file is empty", arguments.hypothesis.string());
  }

  void compare_with_references() {
    std::vector<Lines> references;
    for (const Path& path : arguments_.references) references.push_back(read_beside(path));
    const Bleu bleu = corpus_bleu(hypotheses_, references, Language(arguments_.glossary.options.to).code(),
                                  arguments_.lowercase);
    const CorpusScore chrf = corpus_chrf(hypotheses_, references, arguments_.lowercase);
    const BleuCounts& counts = bleu.counts;
    json_["bleu"] = {{"score", bleu.score},
                     {"signature", bleu.signature},
                     {"brevity_penalty", counts.brevity_penalty()},
                     {"hypothesis_length", counts.totals[0]},
                     {"reference_length", counts.reference_length}};
    json_["chrf"] = {{"score", chrf.score}, {"signature", chrf.signature}};
    text_ += fmt::format("BLEU|{} = {:.2f} (BP = {:.3f} hyp_len = {} ref_len = {})\nchrF2|{} = {:.2f}\n",
                         bleu.signature, bleu.score, counts.brevity_penalty(), counts.totals[0],
                         counts.reference_length, chrf.signature, chrf.score);
  }

  void count_terms(const Path& source) {
    const GlossaryOptions& codes = arguments_.glossary.options;
    const auto languages = std::make_shared<const LanguagePair>(korean::analysed(Language(codes.from)),
                                                                korean::analysed(Language(codes.to)));
    const Glossary glossary = load_glossary(arguments_.glossary);
    const Segmenter segmenter(languages);
    SourceReader reader(source, arguments_.glossary.terms);
    std::vector<Line> lines;
    for (std::vector<Line> batch; !(batch = reader.next_batch()).empty();)
      lines.insert(lines.end(), batch.begin(), batch.end());
    check_same_length(arguments_.hypothesis.string(), hypotheses_.size(), source.string(), lines.size());
    std::vector<std::vector<Span>> places(lines.size());
    parallel_for(lines.size(), [&](size_t i) {
      std::vector<Constraint> terms;
      for (const Segment::Sentence& sentence : segmenter.analyse(lines[i], glossary).sentences) {
        std::ranges::copy_if(sentence.source.constraints, std::back_inserter(terms),
                             [](const Constraint& c) { return !c.hint && !is_protected(c.kind); });
      }
      if (!terms.empty()) places[i] = Verifier(plain_text(hypotheses_[i]), languages->target).locate(terms);
    });
    TermSuccess success;
    for (const std::vector<Span>& line : places)
      success.add_sentence(line.size(), line.size() - std::ranges::count(line, Span{}));
    json_["terms"] = {{"by_phrase", success.by_phrase()}, {"by_sentence", success.by_sentence()},
                      {"terms", success.terms},           {"terms_found", success.terms_found},
                      {"sentences", success.sentences},   {"sentences_complete", success.sentences_complete}};
    text_ += fmt::format("term success = {:.2f}% by phrase ({}/{}), {:.2f}% by sentence ({}/{})\n",
                         success.by_phrase(), success.terms_found, success.terms, success.by_sentence(),
                         success.sentences_complete, success.sentences);
  }

  void compare_with_gold(const Path& path) {
    const Lines gold = read_beside(path);
    const auto has_zero = [](const std::string& line) { return contains(split_any(line, " \t\r-p?"), "0"); };
    if (!arguments_.gold_base && std::ranges::none_of(gold, has_zero)) {
      fail("{}: no link has a word 0, so words may be counted from 1; say which with --gold-base",
           path.string());
    }
    AlignmentError error(arguments_.gold_base.value_or(0));
    for (size_t i = 0; i < gold.size(); ++i) {
      try {
        error.add(hypotheses_[i], gold[i]);
      } catch (const Error& cause) {
        fail("{} or {}, line {}: {}", arguments_.hypothesis.string(), path.string(), i + 1, cause.what());
      }
    }
    json_["alignment"] = {
        {"error_rate", error.rate()}, {"precision", error.precision()}, {"recall", error.recall()}};
    text_ += fmt::format("alignment error rate = {:.2f}% (precision {:.2f}%, recall {:.2f}%)\n", error.rate(),
                         error.precision(), error.recall());
  }

  std::string result() const { return arguments_.json ? json_.dump(2) + '\n' : text_; }

 private:
  Lines read_beside(const Path& path) const {
    Lines lines = read_lines(path);
    check_same_length(arguments_.hypothesis.string(), hypotheses_.size(), path.string(), lines.size());
    return lines;
  }

  const ScoreArguments& arguments_;
  Lines hypotheses_;
  nlohmann::ordered_json json_;
  std::string text_;
};

}  // namespace

void run_score(const ScoreArguments& arguments) {
  if (arguments.references.empty() && !arguments.source && !arguments.gold) {
    fail<UsageError>("nothing to compare with; give --ref, --source with --glossary, or --gold");
  }
  if (arguments.source.has_value() != (!arguments.glossary.files.empty() || arguments.glossary.terms)) {
    fail<UsageError>("term success needs both --source and --glossary or --terms");
  }
  Scorer scorer(arguments);
  if (!arguments.references.empty()) scorer.compare_with_references();
  if (arguments.source) scorer.count_terms(*arguments.source);
  if (arguments.gold) scorer.compare_with_gold(*arguments.gold);
  write_file("-", scorer.result());
}

}  // namespace termwise::cli
