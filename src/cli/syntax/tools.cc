// The subcommands that run one stage of the statistical engine by itself.
#include "cli/syntax/options.h"
#include "lm/ngram.h"

namespace termwise::cli {
namespace {

constexpr int kMostMixedModels = 100;

}  // namespace

void add_align(CLI::App& app, Parsed& parsed) {
  CLI::App& sub = add_command(app, parsed, "align", "Align the words of parallel text", [&parsed] {
    parsed.align.options.threads = parsed.threads;
    run_align(parsed.align);
  });
  sub.add_option("corpus", parsed.align.corpus,
                 "\"source ||| target\" lines, a TMX, XLIFF or PO file, a table, or the prefix of two files")
      ->required();
  sub.add_option("--from", parsed.align.options.from, "Source language code");
  sub.add_option("--to", parsed.align.options.to, "Target language code");
  add_output(sub, parsed.align.output);
  add_named(sub, "--method", parsed.align.options.method, "Model (default: hmm)");
  sub.add_option("--sweeps", parsed.align.options.sweeps, "Sweeps of the itg or scfg sampler over the corpus")
      ->check(CLI::Range(0, 1000));
  sub.add_option("--seed", parsed.align.options.seed, "Seed of the samplers")->capture_default_str();
  add_named(sub, "--symmetrize", parsed.align.options.symmetrization,
            "How the two directions are combined (default: grow-diag-final-and)");
  add_tables(sub, parsed.align.options.tables);
  sub.add_flag("--tokenized", parsed.align.options.tokenized, "Divide at white space only");
  sub.add_option("--tokens", parsed.align.tokens,
                 "File for the tokens that the links count, as \"source ||| target\"");
}

void add_lm(CLI::App& app, Parsed& parsed) {
  CLI::App& lm =
      *app.add_subcommand("lm", "Estimate and query n-gram language models")->require_subcommand(1);
  CLI::App& train =
      add_command(lm, parsed, "train", "Estimate a Kneser-Ney model", [&parsed] { run_lm_train(parsed.lm); });
  CLI::App& mix = add_command(lm, parsed, "mix", "Interpolate models to fit held-out text",
                              [&parsed] { run_lm_mix(parsed.lm); });
  CLI::App& convert = add_command(lm, parsed, "convert", "Convert between ARPA and the binary form",
                                  [&parsed] { run_lm_convert(parsed.lm); });
  CLI::App& query = add_command(lm, parsed, "query", "Measure the perplexity of text",
                                [&parsed] { run_lm_query(parsed.lm); });
  for (CLI::App* sub : {&train, &mix, &convert}) {
    add_output(*sub, parsed.lm.model,
               "Model to write: ARPA if it ends in .arpa, else binary (default: ARPA on standard output)");
  }
  train.add_option("--order", parsed.lm.order, "Length of the n-grams")
      ->check(CLI::Range(lm::kLowestOrder, lm::kHighestOrder))
      ->capture_default_str();
  mix.add_option("models", parsed.lm.models, "Binary or ARPA models")
      ->required()
      ->expected(2, kMostMixedModels);
  mix.add_option("--dev", parsed.lm.texts, "Held-out text, a sentence on each line")
      ->required()
      ->allow_extra_args(false);
  convert.add_option("model", parsed.lm.models, "Binary or ARPA model")->required()->expected(1);
  query.add_option("model", parsed.lm.model, "Binary or ARPA model")->required();
  query.add_flag("--lines", parsed.lm.by_line,
                 "Print each line's log10 probability, tokens and unknown words");
  for (CLI::App* sub : {&train, &query})
    sub->add_option("text", parsed.lm.texts, "A sentence on each line (default: standard input)");
  for (CLI::App* sub : {&train, &mix, &query}) {
    sub->add_option("--lang", parsed.lm.language,
                    "Tokenise and lower-case raw text in this language (default: divide at white space)");
  }
  for (CLI::App* sub : {&train, &mix, &convert, &query}) {
    sub->add_option("--memory", parsed.lm.memory, "Memory for sorting, such as 500M (default: 1G)")
        ->transform(CLI::AsSizeValue(false));
    sub->add_option("--scratch", parsed.lm.scratch, "Folder for temporary files (default: the system's)");
  }
}

void add_segment(CLI::App& app, Parsed& parsed) {
  using Format = SegmentArguments::Format;
  CLI::App& sub = add_command(app, parsed, "segment", "Divide Korean text into morphemes",
                              [&parsed] { run_segment(parsed.segment); });
  sub.add_option("input", parsed.segment.input, "Text (default: standard input)");
  add_output(sub, parsed.segment.output);
  sub.add_option("--lang", parsed.segment.language, "Language code")->capture_default_str();
  sub.add_option("--model", parsed.segment.model, "Use the morpheme model of a model from Korean");
  sub.add_option("--learn", parsed.segment.learn,
                 "Learn a morpheme model from this text and the input; repeat for more")
      ->allow_extra_args(false)
      ->excludes("--model");
  add_choice(sub, "--prior", parsed.segment.prior,
             {{"lexicon", korean::Prior::kLexicon}, {"uniform", korean::Prior::kUniform}},
             "Weights of the analyses when learning (default: lexicon)");
  sub.get_option("--prior")->needs("--learn");
  sub.add_option("--seed", parsed.segment.seed, "Seed of the sampler")->capture_default_str();
  CLI::App& formats =
      *sub.add_option_group("Formats", "Without one, each word's best morphemes are joined by +")
           ->require_option(0, 1);
  formats.add_flag_callback(
      "--lattice", [&parsed] { parsed.segment.format = Format::kLattice; },
      "Lattices in PLF, with log10 posteriors");
  formats.add_flag_callback(
      "--json", [&parsed] { parsed.segment.format = Format::kJson; },
      "Every analysis, with its morphemes' places, as JSON lines");
  formats.add_flag_callback(
      "--svg", [&parsed] { parsed.segment.format = Format::kSvg; }, "A drawing of the lattices");
}

void add_recase(CLI::App& app, Parsed& parsed) {
  CLI::App& sub =
      add_command(app, parsed, "recase", "Restore the case of lower-cased text in a model's target language",
                  [&parsed] { run_recase(parsed.recase); });
  sub.add_option("input", parsed.recase.input, "Text (default: standard input)");
  add_output(sub, parsed.recase.output);
  sub.add_option("--model", parsed.recase.model, "Model folder")->required();
}

void add_cdec(CLI::App& app, Parsed& parsed) {
  CLI::App& cdec =
      *app.add_subcommand("cdec", "Read and write the files of the cdec decoder")->require_subcommand(1);
  CLI::App& decode = add_command(cdec, parsed, "decode", "Translate with grammars in cdec's format",
                                 [&parsed] { run_cdec_decode(parsed.cdec); });
  CLI::App& rerank = add_command(cdec, parsed, "rerank", "Sort k-best lists by other weights",
                                 [&parsed] { run_cdec_rerank(parsed.cdec); });
  CLI::App& export_model =
      add_command(cdec, parsed, "export", "Write what cdec needs to translate a text with a model",
                  [&parsed] { run_cdec_export(parsed.cdec); });
  decode.add_option("input", parsed.cdec.input,
                    "Tokens or a PLF lattice on each line, alone or in <seg> (default: standard input)");
  rerank.add_option("input", parsed.cdec.input, "K-best lists (default: standard input)");
  export_model.add_option("input", parsed.cdec.input, "Raw text (default: standard input)");
  decode.add_option("--grammar", parsed.cdec.grammars, "Rules for every line; repeat for more")
      ->allow_extra_args(false);
  decode.add_option("--lm", parsed.cdec.language_models, "Binary or ARPA language model; repeat for more")
      ->allow_extra_args(false);
  decode.add_option("--beam", parsed.cdec.search.pops, "Hypotheses tried for each span")
      ->check(CLI::Range(1, 60000))
      ->capture_default_str();
  decode.add_option("--span-limit", parsed.cdec.search.longest_span, "Words that a rule may cover")
      ->check(CLI::Range(1, 100))
      ->capture_default_str();
  for (CLI::App* sub : {&decode, &rerank}) {
    sub->add_option("--weights", parsed.cdec.weights, "A feature's name and weight on each line")->required();
    sub->add_option("--n-best", parsed.cdec.search.n_best,
                    "List this many translations of each line, with their scores")
        ->check(CLI::Range(1, 10000))
        ->each([&parsed](const std::string&) { parsed.cdec.list_candidates = true; });
    add_output(*sub, parsed.cdec.output);
  }
  export_model.add_option("--model", parsed.cdec.model, "Model folder")->required();
  add_output(export_model, parsed.cdec.output, "New folder to write")->required();
}

}  // namespace termwise::cli
