// The command line's syntax. Exit status: 0 done, 1 bad data, 2 bad usage.
#include <CLI/CLI.hpp>
#include <csignal>
#include <map>

#include "cli/commands.h"
#include "cli/console.h"
#include "lm/ngram.h"
#include "termwise/error.h"

namespace termwise::cli {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "termwise " TERMWISE_VERSION);
    app_.require_subcommand(1);
    add_train();
    add_translate();
    add_score();
    add_align();
    add_lm();
    add_recase();
  }

  int run(int count, char** arguments) {
    try {
      app_.parse(count, arguments);
      return 0;
    } catch (const CLI::Success& help) {
      return app_.exit(help);
    } catch (const CLI::ParseError& error) {
      throw UsageError(std::string(error.what()) + "; see --help");
    }
  }

 private:
  CLI::App& command(CLI::App& parent, const std::string& name, const std::string& purpose,
                    const std::function<void()>& work) {
    CLI::App& sub = *parent.add_subcommand(name, purpose);
    sub.add_option("--threads", threads_, "Threads to use (default: one for each core)")
        ->check(CLI::Range(1, 4096));
    sub.callback([this, work] { with_threads(threads_, work); });
    return sub;
  }

  template <class T>
  static void add_choice(CLI::App& sub, const std::string& name, T& value,
                         const std::map<std::string, T>& choices, const std::string& purpose) {
    sub.add_option_function<std::string>(
           name, [&value, choices](const std::string& chosen) { value = choices.at(chosen); }, purpose)
        ->check(CLI::IsMember(choices));
  }

  static void add_glossary(CLI::App& sub, GlossaryArguments& glossary) {
    sub.add_option("--from", glossary.options.from, "Source language code");
    sub.add_option("--to", glossary.options.to, "Target language code");
    sub.add_option("--glossary", glossary.files, "TSV or CSV glossary; repeat for more, the first winning")
        ->allow_extra_args(false);
    sub.add_option("--source-column", glossary.options.source_column,
                   "Heading or number of the glossary's source column");
    sub.add_option("--target-column", glossary.options.target_column,
                   "Heading or number of the glossary's target column");
    sub.add_option("--terms", glossary.terms,
                   "Terms for each line: source, target, source, target..., with tabs between");
  }

  void add_train() {
    CLI::App& sub = command(app_, "train", "Train a model on parallel text", [this] {
      train_.threads = threads_;
      run_train(train_);
    });
    sub.add_option("corpus", train_.corpora, "A two-column table, or the prefix of PREFIX.FROM and PREFIX.TO")
        ->required();
    sub.add_option("--from", train_.from, "Source language code")->required();
    sub.add_option("--to", train_.to, "Target language code")->required();
    sub.add_option("--out", train_.out, "Folder for the model")->required();
    sub.add_option("--engine", "The engine to train")->check(CLI::IsMember({"statistical"}));
    sub.add_option("--dev", train_.dev, "Corpus to tune on (default: some pairs set aside)");
    sub.add_option("--glossary", train_.glossaries, "Glossary whose entries are learnt too")
        ->allow_extra_args(false);
    sub.add_option("--mono", train_.mono, "Text in the target language; repeat for more")
        ->allow_extra_args(false);
    sub.add_flag("!--no-tune", train_.tune, "Keep the untuned weights");
    sub.add_option("--max-minutes", train_.max_minutes, "Time limit for the whole command")
        ->check(CLI::PositiveNumber);
    sub.add_option("--seed", train_.seed, "Seed of all random choices")->capture_default_str();
  }

  void add_translate() {
    CLI::App& sub = command(app_, "translate", "Translate text, a line at a time", [this] {
      translate_.options.threads = threads_;
      run_translate(translate_);
    });
    sub.add_option("input", translate_.input, "Text to translate (default: standard input)");
    sub.add_option("-o,--output", translate_.output, "File to write (default: standard output)");
    sub.add_option("--model", translate_.model, "Model folder")->required();
    add_glossary(sub, translate_.glossary);
    sub.add_option("--report", translate_.report, "File for the terms of each line, as JSON lines");
    sub.add_option("--format", "Format of the input")->check(CLI::IsMember({"text"}));
    sub.add_option("--beam", translate_.options.beam, "Hypotheses tried for each span")
        ->check(CLI::PositiveNumber);
    sub.add_option("--n-best", translate_.options.n_best,
                   "List this many translations of each line, with their scores")
        ->each([this](const std::string&) { translate_.list_candidates = true; });
    sub.add_flag("!--no-enforce", translate_.options.enforce,
                 "Only report which terms the model uses unaided");
  }

  void add_score() {
    CLI::App& sub = command(app_, "score", "Measure BLEU, chrF, term success or alignment error rate",
                            [this] { run_score(score_); });
    sub.add_option("hypothesis", score_.hypothesis, "Translations or alignments to score")->required();
    add_glossary(sub, score_.glossary);
    sub.add_option("--ref", score_.references, "Reference translation; repeat for more")
        ->allow_extra_args(false)
        ->needs("--to");
    sub.add_option("--source", score_.source, "Source text, for term success")->needs("--from", "--to");
    sub.add_option("--gold", score_.gold, "Gold alignments: 1-2 is sure, 1p2 or 1?2 possible");
    sub.add_option("--gold-base", score_.gold_base, "Number of the first word in the gold links")
        ->check(CLI::Range(0, 1));
    sub.add_flag("--lowercase", score_.lowercase, "Ignore case in BLEU and chrF");
    sub.add_flag("--json", score_.json, "Write JSON");
  }

  void add_align() {
    using align::Method;
    using align::Symmetrization;
    CLI::App& sub = command(app_, "align", "Align the words of parallel text", [this] { run_align(align_); });
    sub.add_option("corpus", align_.corpus,
                   "\"source ||| target\" lines, a table, or the prefix of two files")
        ->required();
    sub.add_option("--from", align_.from, "Source language code");
    sub.add_option("--to", align_.to, "Target language code");
    sub.add_option("-o,--output", align_.output, "File to write (default: standard output)");
    add_choice(sub, "--method", align_.options.method,
               {{"hmm", Method::kHmm}, {"diagonal", Method::kDiagonal}}, "Model (default: hmm)");
    add_choice(sub, "--symmetrize", align_.options.symmetrization,
               {{"grow-diag-final-and", Symmetrization::kGrowDiagFinalAnd},
                {"intersection", Symmetrization::kIntersection},
                {"union", Symmetrization::kUnion}},
               "How the two directions are combined (default: grow-diag-final-and)");
    sub.add_flag("--tokenized", align_.tokenized, "Divide at white space only");
    sub.add_option("--tokens", align_.tokens,
                   "File for the tokens that the links count, as \"source ||| target\"");
  }

  void add_lm() {
    CLI::App& lm =
        *app_.add_subcommand("lm", "Estimate and query n-gram language models")->require_subcommand(1);
    CLI::App& train = command(lm, "train", "Estimate a Kneser-Ney model", [this] { run_lm_train(lm_); });
    CLI::App& convert =
        command(lm, "convert", "Turn an ARPA file into the binary form", [this] { run_lm_convert(lm_); });
    CLI::App& query = command(lm, "query", "Measure the perplexity of text", [this] { run_lm_query(lm_); });
    train.add_option(
        "-o,--out", lm_.model,
        "Model to write: ARPA if it ends in .arpa, else binary (default: ARPA on standard output)");
    train.add_option("--order", lm_.order, "Length of the n-grams")
        ->check(CLI::Range(lm::kLowestOrder, lm::kHighestOrder))
        ->capture_default_str();
    convert.add_option("arpa", lm_.texts, "ARPA file, plain or compressed")->required()->expected(1);
    convert.add_option("-o,--out", lm_.model, "Model to write")->required();
    query.add_option("model", lm_.model, "Binary or ARPA model")->required();
    query.add_flag("--lines", lm_.by_line, "Print each line's log10 probability, tokens and unknown words");
    for (CLI::App* sub : {&train, &query}) {
      sub->add_option("text", lm_.texts, "A sentence on each line (default: standard input)");
      sub->add_option("--lang", lm_.language,
                      "Tokenise and lower-case raw text in this language (default: divide at white space)");
    }
    for (CLI::App* sub : {&train, &convert, &query}) {
      sub->add_option("--memory", lm_.memory, "Memory for sorting, such as 500M (default: 1G)")
          ->transform(CLI::AsSizeValue(false));
      sub->add_option("--scratch", lm_.scratch, "Folder for temporary files (default: the system's)");
    }
  }

  void add_recase() {
    CLI::App& sub =
        command(app_, "recase", "Restore the case of lower-cased text in a model's target language",
                [this] { run_recase(recase_); });
    sub.add_option("input", recase_.input, "Text (default: standard input)");
    sub.add_option("-o,--output", recase_.output, "File to write (default: standard output)");
    sub.add_option("--model", recase_.model, "Model folder")->required();
  }

  CLI::App app_{"Machine translation that always uses your glossary.", "termwise"};
  int threads_ = 0;
  TrainOptions train_;
  TranslateArguments translate_;
  ScoreArguments score_;
  AlignArguments align_;
  LmArguments lm_;
  RecaseArguments recase_;
};

}  // namespace
}  // namespace termwise::cli

int main(int count, char** arguments) {
  using termwise::cli::say;
  // Past a limit on file size, a write then fails with a message, as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return termwise::cli::CommandLine().run(count, arguments);
  } catch (const termwise::UsageError& error) {
    say(error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    say("out of memory");
  } catch (const std::exception& error) {
    say(error.what());
  }
  return 1;
}
