#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "base/strings.h"
#include "cli/inputs.h"
#include "cli/term_check.h"
#include "formats/bilingual.h"
#include "metrics/alignment_error.h"
#include "metrics/bleu.h"
#include "metrics/chrf.h"

namespace termwise::cli {
namespace {

class Scorer {
 public:
  explicit Scorer(const ScoreArguments& arguments)
      : arguments_(arguments), is_bilingual_(is_bilingual(arguments.hypothesis)) {
    if (is_bilingual_) return;
    hypotheses_ = read_lines(arguments.hypothesis);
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

  void count_terms() {
    const TermCheck check =
        is_bilingual_ ? check_bilingual(arguments_) : check_lines(arguments_, hypotheses_);
    const TermSuccess& success = check.success;
    if (is_bilingual_) list_problems(check);
    json_["terms"] = {{"by_phrase", success.by_phrase()}, {"by_sentence", success.by_sentence()},
                      {"terms", success.terms},           {"terms_found", success.terms_found},
                      {"sentences", success.sentences},   {"sentences_complete", success.sentences_complete},
                      {"forbidden", check.forbidden},     {"segments", check.segments}};
    text_ += fmt::format("term success = {:.2f}% by phrase ({}/{}), {:.2f}% by sentence ({}/{})\n",
                         success.by_phrase(), success.terms_found, success.terms, success.by_sentence(),
                         success.sentences_complete, success.sentences);
    if (check.forbidden > 0) text_ += fmt::format("forbidden terms = {}\n", check.forbidden);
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
  void list_problems(const TermCheck& check) {
    nlohmann::ordered_json& list = json_["problems"] = nlohmann::ordered_json::array();
    for (const auto& [line, use] : check.problems) {
      const bool is_missing = use.how == TermUse::How::kMissed;
      list.push_back({{"line", line},
                      {"kind", is_missing ? "missing" : "forbidden"},
                      {"source", use.source},
                      {"target", use.target}});
      const std::string problem =
          is_missing ? fmt::format(R"("{}" is not translated as "{}")", use.source, use.target)
                     : fmt::format("\"{}\" is forbidden", use.output);
      text_ += in_one_line(fmt::format("{}:{}: {}", arguments_.hypothesis.string(), line, problem)) + '\n';
    }
  }

  Lines read_beside(const Path& path) const {
    Lines lines = read_lines(path);
    check_same_length(arguments_.hypothesis.string(), hypotheses_.size(), path.string(), lines.size());
    return lines;
  }

  const ScoreArguments& arguments_;
  bool is_bilingual_;
  Lines hypotheses_;
  nlohmann::ordered_json json_;
  std::string text_;
};

}  // namespace

void run_score(const ScoreArguments& arguments) {
  const std::vector<Path> read = files_of(arguments.glossary);
  if (is_bilingual(arguments.hypothesis)) {
    const GlossaryOptions& languages = arguments.glossary.options;
    if (read.empty() || languages.from.empty() || languages.to.empty() || arguments.source ||
        arguments.glossary.terms || arguments.gold || !arguments.references.empty())
      fail<UsageError>(
          "a TMX, XLIFF or PO file is checked against a glossary; give just --from, --to and --glossary");
  } else if (arguments.references.empty() && !arguments.source && !arguments.gold) {
    fail<UsageError>("nothing to compare with; give --ref, --source with --glossary, or --gold");
  } else if (arguments.source.has_value() == read.empty() || (arguments.report && read.empty())) {
    fail<UsageError>("term success needs both --source and --glossary or --terms");
  }
  for (const std::vector<Path>& others :
       {read, arguments.references, {arguments.hypothesis, arguments.source.value_or("-")}})
    check_not_among(arguments.report.value_or("-"), others);
  Scorer scorer(arguments);
  if (!arguments.references.empty()) scorer.compare_with_references();
  if (!read.empty()) scorer.count_terms();
  if (arguments.gold) scorer.compare_with_gold(*arguments.gold);
  write_file("-", scorer.result());
}

}  // namespace termwise::cli
