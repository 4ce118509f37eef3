// The subcommands that learn from a corpus, and show what was learnt.
#include "cli/syntax/options.h"

namespace termwise::cli {
namespace {

void add_inspect_files(CLI::App& inspect, Parsed& parsed) {
  CLI::App& glossary =
      add_command(inspect, parsed, "glossary", "List the terms that are read from glossaries",
                  [&parsed] { run_inspect_glossary(parsed.inspect); });
  CLI::App& corpus = add_command(inspect, parsed, "corpus", "List the pairs that are read from a corpus",
                                 [&parsed] { run_inspect_corpus(parsed.inspect); });
  add_glossary(glossary, parsed.inspect.glossary, "glossary");
  glossary.remove_option(glossary.get_option("--terms"));
  corpus.add_option("corpus", parsed.inspect.input, kCorpusHelp)->required();
  add_languages(corpus, parsed.inspect.glossary.options);
  add_tables(corpus, parsed.inspect.glossary.options.tables);
  for (CLI::App* sub : {&glossary, &corpus}) {
    for (const char* language : {"--from", "--to"}) sub->get_option(language)->required();
    add_output(*sub, parsed.inspect.output,
               "Table to write: CSV if it ends in .csv, else TSV (default: standard output)");
  }
}

}  // namespace

void add_train(CLI::App& app, Parsed& parsed) {
  CLI::App& sub = add_command(app, parsed, "train", "Train a model on parallel text", [&parsed] {
    parsed.train.threads = parsed.threads;
    run_train(parsed.train);
  });
  sub.add_option("corpus", parsed.train.corpora, kCorpusHelp)->required();
  sub.add_option("--from", parsed.train.from, "Source language code")->required();
  sub.add_option("--to", parsed.train.to, "Target language code")->required();
  add_output(sub, parsed.train.out, "Folder for the model")->required();
  add_named<std::optional<EngineKind>, EngineKind>(
      sub, "--engine", parsed.train.engine,
      "The engine to train (default: statistical, or neural with --base)");
  sub.add_option("--dev", parsed.train.dev, "Corpus to tune on (default: some pairs set aside)");
  sub.add_option("--glossary", parsed.train.glossaries,
                 "Glossary to learn from; neural training mines one if there is none")
      ->allow_extra_args(false);
  add_tables(sub, parsed.train.tables);
  sub.add_option("--mono", parsed.train.mono, "Text in the target language; repeat for more")
      ->allow_extra_args(false);
  add_named(sub, "--preset", parsed.train.preset,
            "The recipe: paper is the engine's published one, and tiny, small and base are neural sizes");
  sub.add_option_function<std::vector<std::string>>(
         "--aligner",
         [&parsed](const std::vector<std::string>& names) {
           for (const std::string& name : names)
             parsed.train.aligners.push_back(parse_choice<Aligner>(name, "--aligner"));
         },
         "Aligner to use instead of the preset's; repeat to pool several")
      ->check(is_named<Aligner>())
      ->allow_extra_args(false);
  add_named(sub, "--segmentation", parsed.train.segmentation,
            "For Korean source text: whole words, one analysis, or a lattice (the default)");
  sub.add_flag("!--no-markers", parsed.train.markers, "Keep the start and end of sentences out of rules");
  sub.add_flag("!--no-tune", parsed.train.tune, "Keep the untuned weights");
  sub.add_option("--base", parsed.train.base, "Neural model to fine-tune: a folder or a Hugging Face name");
  sub.add_option("--annotation", parsed.train.annotation,
                 "How a neural model is shown terms: BASE, T, R, TR, TM, RE, ME or TME (the default)");
  sub.add_flag("--glossary-only", parsed.train.glossary_only,
               "Annotate only the glossary's terms, as the paper does");
  sub.add_option("--device", parsed.train.device, "Where a neural model is trained: cpu, cuda or cuda:N")
      ->capture_default_str();
  sub.add_flag("!--no-mixed-precision", parsed.train.mixed_precision,
               "Multiply matrices in 32 bits instead of 16");
  sub.add_option("--updates", parsed.train.updates,
                 "Most updates of a neural model (default: by the corpus)");
  sub.add_option("--batch-tokens", parsed.train.batch_tokens,
                 "Pieces of source and target in a batch, on all ranks together (default: by the preset)");
  sub.add_option("--learning-rate", parsed.train.learning_rate,
                 "Highest learning rate (default: by the preset)");
  sub.add_option("--dropout", parsed.train.dropout,
                 "Share of activations dropped (default: by the corpus and the time)");
  sub.add_option("--max-minutes", parsed.train.max_minutes, "Time limit for the whole command")
      ->check(CLI::PositiveNumber);
  sub.add_option("--seed", parsed.train.seed, "Seed of all random choices")->capture_default_str();
}

void add_mine(CLI::App& app, Parsed& parsed) {
  CLI::App& sub = add_command(app, parsed, "mine", "Draft a glossary from parallel text", [&parsed] {
    parsed.mine.threads = parsed.threads;
    run_mine(parsed.mine);
  });
  sub.add_option("corpus", parsed.mine.corpora, kCorpusHelp)->required();
  sub.add_option("--from", parsed.mine.from, "Source language code")->required();
  sub.add_option("--to", parsed.mine.to, "Target language code")->required();
  add_output(sub, parsed.mine.out,
             "Glossary to write: CSV if it ends in .csv, else TSV (default: standard output)");
  add_named(sub, "--kind", parsed.mine.criteria.kinds, "Named entities, domain terms, or both (the default)");
  add_tables(sub, parsed.mine.tables);
  sub.add_option("--min-count", parsed.mine.criteria.min_count, "Segments in which a pair must be found")
      ->check(CLI::Range(1, 1000000000))
      ->capture_default_str();
  sub.add_option("--min-consistency", parsed.mine.criteria.min_consistency,
                 "Least share of a term's segments whose translation holds its target")
      ->check(CLI::Range(0.0, 1.0))
      ->capture_default_str();
  sub.add_option("--entities", parsed.mine.entities,
                 "File for every name recognised in the source, translated or not");
}

void add_inspect(CLI::App& app, Parsed& parsed) {
  CLI::App& inspect =
      *app.add_subcommand("inspect", "Look into a model, a glossary or a corpus")->require_subcommand(1);
  CLI::App& model = add_command(inspect, parsed, "model", "Describe a model",
                                [&parsed] { run_inspect_model(parsed.inspect); });
  CLI::App& neighbors = add_command(inspect, parsed, "neighbors", "List the pieces nearest to each word",
                                    [&parsed] { run_inspect_neighbors(parsed.inspect); });
  CLI::App& attention =
      add_command(inspect, parsed, "attention", "Draw a sentence's attention as SVG heat maps",
                  [&parsed] { run_inspect_attention(parsed.inspect); });
  CLI::App& missed =
      add_command(inspect, parsed, "missed", "List the terms that a model misses unaided", [&parsed] {
        parsed.inspect.options.threads = parsed.threads;
        run_inspect_missed(parsed.inspect);
      });
  for (CLI::App* sub : {&model, &neighbors, &attention, &missed}) {
    sub->add_option(sub == &model ? "model,--model" : "--model", parsed.inspect.model,
                    "Model folder or Hugging Face name (default: OPUS-MT for --from and --to)");
    add_output(*sub, parsed.inspect.output);
  }
  for (CLI::App* sub : {&model, &neighbors}) add_languages(*sub, parsed.inspect.glossary.options);
  for (CLI::App* sub : {&attention, &missed}) add_glossary(*sub, parsed.inspect.glossary);
  neighbors.add_option("word", parsed.inspect.words, "Words of either language")->required();
  neighbors.add_option("--count", parsed.inspect.count, "Neighbours for each word")
      ->check(CLI::Range(1, 10000))
      ->capture_default_str();
  attention.remove_option(attention.get_option("--terms"));
  attention.add_option("sentence", parsed.inspect.sentence, "The text to translate")->required();
  attention.add_flag_callback(
      "--self", [&parsed] { parsed.inspect.map.cross = false, parsed.inspect.map.by_head = true; },
      "The encoder's self-attention, by head, instead of the mean cross-attention");
  attention.add_flag("--by-head", parsed.inspect.map.by_head, "A map for each head");
  attention.add_option("--layer", parsed.inspect.map.layer, "Counted from 1 (default: the last)");
  missed.add_option("input", parsed.inspect.input, "Text to translate (default: standard input)");
  missed.add_option("--ref", parsed.inspect.reference,
                    "Reference translation, to tell a wrong entry from a wrong model");
  missed.add_option("--beam", parsed.inspect.options.beam, "Width of the search")->check(CLI::PositiveNumber);
  add_inspect_files(inspect, parsed);
}

}  // namespace termwise::cli
