// The command line's syntax. Exit status: 0 done, 1 bad data, 2 bad usage.
#include <CLI/CLI.hpp>
#include <csignal>
#include <map>
#include <thread>

#include "base/parallel.h"
#include "cli/commands.h"
#include "cli/completion.h"
#include "cli/console.h"
#include "lm/ngram.h"
#include "mpi/launch.h"
#include "termwise/choices.h"
#include "text/encoding.h"

namespace termwise::cli {
namespace {

constexpr int kMostMixedModels = 100;
constexpr const char* kCorpusHelp =
    "A TMX, XLIFF or PO file, a table, or the prefix of PREFIX.FROM and PREFIX.TO";
constexpr const char* kKeepHelp = "Terms that stay untranslated, one on each line";
constexpr const char* kReportHelp =
    "File for the terms of each line: a page if it ends in .html, else JSON lines";

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "termwise " TERMWISE_VERSION);
    app_.require_subcommand(1);
    add_train();
    add_translate();
    add_serve();
    add_score();
    add_mine();
    add_inspect();
    add_align();
    add_lm();
    add_segment();
    add_recase();
    add_cdec();
    add_completion();
  }

  int run(int count, char** arguments) {
    if (count > 1 && arguments[1] == kAsk) {
      write_file("-", complete(app_, std::span(arguments, count).subspan(2)));
      return 0;
    }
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
    sub.callback([this, work] {
      // The ranks on one machine divide its cores.
      if (const int ranks = mpi::Launch::read().local_size; threads_ == 0 && ranks > 1)
        threads_ = std::max<int>(std::thread::hardware_concurrency() / ranks, 1);
      with_threads(threads_, work);
    });
    return sub;
  }

  template <class T>
  static void add_choice(CLI::App& sub, const std::string& name, T& value,
                         const std::map<std::string, T>& choices, const std::string& purpose) {
    sub.add_option_function<std::string>(
           name, [&value, choices](const std::string& chosen) { value = choices.at(chosen); }, purpose)
        ->check(CLI::IsMember(choices));
  }

  // Of an enumeration that has its names in choices.h.
  template <class T, class Choice = T>
  static void add_named(CLI::App& sub, const std::string& name, T& value, const std::string& purpose) {
    sub.add_option_function<std::string>(
           name, [&value, name](const std::string& chosen) { value = parse_choice<Choice>(chosen, name); },
           purpose)
        ->check(is_named<Choice>());
  }

  template <class Choice>
  static CLI::Validator is_named() {
    return CLI::IsMember(std::vector<std::string>(kNames<Choice>.begin(), kNames<Choice>.end()));
  }

  static void add_languages(CLI::App& sub, GlossaryOptions& options) {
    sub.add_option("--from", options.from, "Source language code");
    sub.add_option("--to", options.to, "Target language code");
  }

  static void add_tables(CLI::App& sub, TableOptions& tables) {
    sub.add_option("--source-column", tables.source_column, "Heading or number of a table's source column");
    sub.add_option("--target-column", tables.target_column, "Heading or number of a table's target column");
    sub.add_option("--encoding", tables.encoding,
                   "Of tables without a byte-order mark, such as windows-1252 (default: UTF-8)")
        ->check([](const std::string& name) {
          return is_encoding(name) ? "" : name + " is not the name of an encoding";
        });
  }

  static void add_glossary(CLI::App& sub, GlossaryArguments& glossary,
                           const std::string& name = "--glossary") {
    add_languages(sub, glossary.options);
    sub.add_option(name, glossary.files, "CSV, TSV, XLSX or TBX glossary; repeat for more, the first winning")
        ->allow_extra_args(!name.starts_with('-'));
    sub.add_option("--keep", glossary.options.keep, kKeepHelp)->allow_extra_args(false);
    add_tables(sub, glossary.options.tables);
    sub.add_option("--terms", glossary.terms,
                   "Terms for each line: source, target, source, target..., with tabs between");
  }

  static void add_search(CLI::App& sub, int& beam, Precision& precision, std::string& device) {
    sub.add_option("--beam", beam,
                   "Width of the search (default: 4 if neural, 6 for the paper preset, 30 if statistical)")
        ->check(CLI::PositiveNumber);
    add_named(sub, "--precision", precision,
              "For a neural model (default: int8, which a GPU takes as bfloat16)");
    sub.add_option("--device", device, "Where a neural model runs: cpu, cuda or cuda:N")
        ->capture_default_str();
  }

  void add_train() {
    CLI::App& sub = command(app_, "train", "Train a model on parallel text", [this] {
      train_.threads = threads_;
      run_train(train_);
    });
    sub.add_option("corpus", train_.corpora, kCorpusHelp)->required();
    sub.add_option("--from", train_.from, "Source language code")->required();
    sub.add_option("--to", train_.to, "Target language code")->required();
    sub.add_option("--out", train_.out, "Folder for the model")->required();
    add_named<std::optional<EngineKind>, EngineKind>(
        sub, "--engine", train_.engine, "The engine to train (default: statistical, or neural with --base)");
    sub.add_option("--dev", train_.dev, "Corpus to tune on (default: some pairs set aside)");
    sub.add_option("--glossary", train_.glossaries,
                   "Glossary to learn from; neural training mines one if there is none")
        ->allow_extra_args(false);
    add_tables(sub, train_.tables);
    sub.add_option("--mono", train_.mono, "Text in the target language; repeat for more")
        ->allow_extra_args(false);
    add_named(sub, "--preset", train_.preset,
              "The recipe: paper is the engine's published one, and tiny, small and base are neural sizes");
    sub.add_option_function<std::vector<std::string>>(
           "--aligner",
           [this](const std::vector<std::string>& names) {
             for (const std::string& name : names)
               train_.aligners.push_back(parse_choice<Aligner>(name, "--aligner"));
           },
           "Aligner to use instead of the preset's; repeat to pool several")
        ->check(is_named<Aligner>())
        ->allow_extra_args(false);
    add_named(sub, "--segmentation", train_.segmentation,
              "For Korean source text: whole words, one analysis, or a lattice (the default)");
    sub.add_flag("!--no-markers", train_.markers, "Keep the start and end of sentences out of rules");
    sub.add_flag("!--no-tune", train_.tune, "Keep the untuned weights");
    sub.add_option("--base", train_.base, "Neural model to fine-tune: a folder or a Hugging Face name");
    sub.add_option("--annotation", train_.annotation,
                   "How a neural model is shown terms: BASE, T, R, TR, TM, RE, ME or TME (the default)");
    sub.add_flag("--glossary-only", train_.glossary_only,
                 "Annotate only the glossary's terms, as the paper does");
    sub.add_option("--device", train_.device, "Where a neural model is trained: cpu, cuda or cuda:N")
        ->capture_default_str();
    sub.add_flag("!--no-mixed-precision", train_.mixed_precision,
                 "Multiply matrices in 32 bits instead of 16");
    sub.add_option("--updates", train_.updates, "Most updates of a neural model (default: by the corpus)");
    sub.add_option("--batch-tokens", train_.batch_tokens,
                   "Pieces of source and target in a batch, on all ranks together (default: by the preset)");
    sub.add_option("--learning-rate", train_.learning_rate, "Highest learning rate (default: by the preset)");
    sub.add_option("--dropout", train_.dropout,
                   "Share of activations dropped (default: by the corpus and the time)");
    sub.add_option("--max-minutes", train_.max_minutes, "Time limit for the whole command")
        ->check(CLI::PositiveNumber);
    sub.add_option("--seed", train_.seed, "Seed of all random choices")->capture_default_str();
  }

  void add_translate() {
    CLI::App& sub = command(app_, "translate", "Translate text, a document or a folder", [this] {
      translate_.options.threads = threads_;
      run_translate(translate_);
    });
    sub.add_option("input", translate_.input, "File or folder to translate (default: standard input)");
    sub.add_option("-o,--output", translate_.output, "File or folder to write (default: standard output)");
    sub.add_option("--model", translate_.model,
                   "Model folder or Hugging Face name (default: OPUS-MT for --from and --to)");
    add_glossary(sub, translate_.glossary);
    sub.add_option("--memory", translate_.memories,
                   "Translations to use again, in any form of corpus; repeat for more, the first winning")
        ->allow_extra_args(false);
    sub.add_option("--report", translate_.report, kReportHelp);
    add_choice(sub, "--format", translate_.format,
               {{"text", std::nullopt},
                {"html", Format::kHtml},
                {"markdown", Format::kMarkdown},
                {"docx", Format::kDocx},
                {"xliff", Format::kXliff},
                {"po", Format::kPo},
                {"android", Format::kAndroid},
                {"json", Format::kJson}},
               "Format of the input (default: by its name); in a folder, the only one to translate");
    sub.get_option("--format")->each([this](const std::string&) { translate_.has_format = true; });
    sub.add_flag("--redo-drafts", translate_.redo_drafts,
                 "In XLIFF and PO, also replace translations that wait for review");
    add_search(sub, translate_.options.beam, translate_.precision, translate_.device);
    sub.add_option("--length-penalty", translate_.options.length_penalty,
                   "For a neural model: more favours longer translations")
        ->capture_default_str();
    sub.add_option("--n-best", translate_.options.n_best,
                   "List this many translations of each line, with their scores")
        ->each([this](const std::string&) { translate_.list_candidates = true; });
    sub.add_flag("!--no-enforce", translate_.options.enforce,
                 "Only report which terms the model uses unaided");
  }

  void add_serve() {
    server::Options& options = serve_.options;
    CLI::App& sub =
        command(app_, "serve", "Serve a web page, and the APIs of DeepL and LibreTranslate", [this] {
          serve_.options.threads = threads_;
          run_serve(serve_);
        });
    sub.add_option(
        "--model", serve_.models,
        "Model folders or Hugging Face names; en:de=MODEL chooses its languages, and en:de is OPUS-MT");
    sub.add_option("--from", serve_.from, "Source language code, for models that are given without one");
    sub.add_option("--to", serve_.to, "Target language code");
    sub.add_option("--glossary", serve_.glossaries,
                   "Glossaries for every request, the first winning; en:de=FILE gives one to a pair");
    sub.add_option("--keep", options.keep, kKeepHelp);
    sub.add_option("--memory", serve_.memories, "Translations to use again, given like glossaries");
    add_tables(sub, options.tables);
    sub.add_option("--host", options.host, "Address to listen on; any but loopback needs an API key")
        ->capture_default_str();
    sub.add_option("--port", options.port, "Port to listen on; 0 takes a free one")->capture_default_str();
    sub.add_option("--api-key-file", serve_.key_file,
                   "File with the key that clients must send (default: $TERMWISE_API_KEY)");
    sub.add_option("--allow-origin", options.origins,
                   "Sites whose pages may call the server, such as https://cat.example.com");
    sub.add_option(
        "--store", options.store,
        "SQLite file for clients' glossaries (default: ~/.local/share/termwise/glossaries.sqlite)");
    add_search(sub, options.beam, options.precision, options.device);
  }

  void add_completion() {
    CLI::App& sub = *app_.add_subcommand("completion", "Print the script that completes commands in a shell");
    sub.add_option_function<std::string>(
           "shell", [](const std::string& shell) { write_file("-", completion_script(shell)); }, "The shell")
        ->check(CLI::IsMember({"bash", "fish", "zsh"}))
        ->required();
  }

  void add_score() {
    CLI::App& sub = command(app_, "score", "Measure BLEU, chrF, term success or alignment error rate",
                            [this] { run_score(score_); });
    sub.add_option("hypothesis", score_.hypothesis,
                   "Translations or alignments to score, or a TMX, XLIFF or PO file to check")
        ->required();
    add_glossary(sub, score_.glossary);
    sub.add_option("--ref", score_.references, "Reference translation; repeat for more")
        ->allow_extra_args(false)
        ->needs("--to");
    sub.add_option("--source", score_.source, "Source text, for term success")->needs("--from", "--to");
    sub.add_option("--report", score_.report, kReportHelp);
    sub.add_option("--gold", score_.gold, "Gold alignments: 1-2 is sure, 1p2 or 1?2 possible");
    sub.add_option("--gold-base", score_.gold_base, "Number of the first word in the gold links")
        ->check(CLI::Range(0, 1));
    sub.add_flag("--lowercase", score_.lowercase, "Ignore case in BLEU and chrF");
    sub.add_flag("--json", score_.json, "Write JSON");
  }

  void add_mine() {
    CLI::App& sub = command(app_, "mine", "Draft a glossary from parallel text", [this] {
      mine_.threads = threads_;
      run_mine(mine_);
    });
    sub.add_option("corpus", mine_.corpora, kCorpusHelp)->required();
    sub.add_option("--from", mine_.from, "Source language code")->required();
    sub.add_option("--to", mine_.to, "Target language code")->required();
    sub.add_option("-o,--output", mine_.out,
                   "Glossary to write: CSV if it ends in .csv, else TSV (default: standard output)");
    add_named(sub, "--kind", mine_.criteria.kinds, "Named entities, domain terms, or both (the default)");
    add_tables(sub, mine_.tables);
    sub.add_option("--min-count", mine_.criteria.min_count, "Segments in which a pair must be found")
        ->check(CLI::Range(1, 1000000000))
        ->capture_default_str();
    sub.add_option("--min-consistency", mine_.criteria.min_consistency,
                   "Least share of a term's segments whose translation holds its target")
        ->check(CLI::Range(0.0, 1.0))
        ->capture_default_str();
    sub.add_option("--entities", mine_.entities,
                   "File for every name recognised in the source, translated or not");
  }

  void add_inspect() {
    CLI::App& inspect =
        *app_.add_subcommand("inspect", "Look into a model, a glossary or a corpus")->require_subcommand(1);
    CLI::App& model = command(inspect, "model", "Describe a model", [this] { run_inspect_model(inspect_); });
    CLI::App& neighbors = command(inspect, "neighbors", "List the pieces nearest to each word",
                                  [this] { run_inspect_neighbors(inspect_); });
    CLI::App& attention = command(inspect, "attention", "Draw a sentence's attention as SVG heat maps",
                                  [this] { run_inspect_attention(inspect_); });
    CLI::App& missed = command(inspect, "missed", "List the terms that a model misses unaided", [this] {
      inspect_.options.threads = threads_;
      run_inspect_missed(inspect_);
    });
    for (CLI::App* sub : {&model, &neighbors, &attention, &missed}) {
      sub->add_option(sub == &model ? "model,--model" : "--model", inspect_.model,
                      "Model folder or Hugging Face name (default: OPUS-MT for --from and --to)");
      sub->add_option("-o,--output", inspect_.output, "File to write (default: standard output)");
    }
    for (CLI::App* sub : {&model, &neighbors}) add_languages(*sub, inspect_.glossary.options);
    for (CLI::App* sub : {&attention, &missed}) add_glossary(*sub, inspect_.glossary);
    neighbors.add_option("word", inspect_.words, "Words of either language")->required();
    neighbors.add_option("--count", inspect_.count, "Neighbours for each word")
        ->check(CLI::Range(1, 10000))
        ->capture_default_str();
    attention.remove_option(attention.get_option("--terms"));
    attention.add_option("sentence", inspect_.sentence, "The text to translate")->required();
    attention.add_flag_callback(
        "--self", [this] { inspect_.map.cross = false, inspect_.map.by_head = true; },
        "The encoder's self-attention, by head, instead of the mean cross-attention");
    attention.add_flag("--by-head", inspect_.map.by_head, "A map for each head");
    attention.add_option("--layer", inspect_.map.layer, "Counted from 1 (default: the last)");
    missed.add_option("input", inspect_.input, "Text to translate (default: standard input)");
    missed.add_option("--ref", inspect_.reference,
                      "Reference translation, to tell a wrong entry from a wrong model");
    missed.add_option("--beam", inspect_.options.beam, "Width of the search")->check(CLI::PositiveNumber);
    add_inspect_files(inspect);
  }

  void add_inspect_files(CLI::App& inspect) {
    CLI::App& glossary = command(inspect, "glossary", "List the terms that are read from glossaries",
                                 [this] { run_inspect_glossary(inspect_); });
    CLI::App& corpus = command(inspect, "corpus", "List the pairs that are read from a corpus",
                               [this] { run_inspect_corpus(inspect_); });
    add_glossary(glossary, inspect_.glossary, "glossary");
    glossary.remove_option(glossary.get_option("--terms"));
    corpus.add_option("corpus", inspect_.input, kCorpusHelp)->required();
    add_languages(corpus, inspect_.glossary.options);
    add_tables(corpus, inspect_.glossary.options.tables);
    for (CLI::App* sub : {&glossary, &corpus}) {
      for (const char* language : {"--from", "--to"}) sub->get_option(language)->required();
      sub->add_option("-o,--output", inspect_.output,
                      "Table to write: CSV if it ends in .csv, else TSV (default: standard output)");
    }
  }

  void add_align() {
    CLI::App& sub = command(app_, "align", "Align the words of parallel text", [this] {
      align_.options.threads = threads_;
      run_align(align_);
    });
    sub.add_option(
           "corpus", align_.corpus,
           "\"source ||| target\" lines, a TMX, XLIFF or PO file, a table, or the prefix of two files")
        ->required();
    sub.add_option("--from", align_.options.from, "Source language code");
    sub.add_option("--to", align_.options.to, "Target language code");
    sub.add_option("-o,--output", align_.output, "File to write (default: standard output)");
    add_named(sub, "--method", align_.options.method, "Model (default: hmm)");
    sub.add_option("--sweeps", align_.options.sweeps, "Sweeps of the itg or scfg sampler over the corpus")
        ->check(CLI::Range(0, 1000));
    sub.add_option("--seed", align_.options.seed, "Seed of the samplers")->capture_default_str();
    add_named(sub, "--symmetrize", align_.options.symmetrization,
              "How the two directions are combined (default: grow-diag-final-and)");
    add_tables(sub, align_.options.tables);
    sub.add_flag("--tokenized", align_.options.tokenized, "Divide at white space only");
    sub.add_option("--tokens", align_.tokens,
                   "File for the tokens that the links count, as \"source ||| target\"");
  }

  void add_lm() {
    CLI::App& lm =
        *app_.add_subcommand("lm", "Estimate and query n-gram language models")->require_subcommand(1);
    CLI::App& train = command(lm, "train", "Estimate a Kneser-Ney model", [this] { run_lm_train(lm_); });
    CLI::App& mix =
        command(lm, "mix", "Interpolate models to fit held-out text", [this] { run_lm_mix(lm_); });
    CLI::App& convert =
        command(lm, "convert", "Convert between ARPA and the binary form", [this] { run_lm_convert(lm_); });
    CLI::App& query = command(lm, "query", "Measure the perplexity of text", [this] { run_lm_query(lm_); });
    for (CLI::App* sub : {&train, &mix, &convert}) {
      sub->add_option(
          "-o,--out", lm_.model,
          "Model to write: ARPA if it ends in .arpa, else binary (default: ARPA on standard output)");
    }
    train.add_option("--order", lm_.order, "Length of the n-grams")
        ->check(CLI::Range(lm::kLowestOrder, lm::kHighestOrder))
        ->capture_default_str();
    mix.add_option("models", lm_.models, "Binary or ARPA models")->required()->expected(2, kMostMixedModels);
    mix.add_option("--dev", lm_.texts, "Held-out text, a sentence on each line")
        ->required()
        ->allow_extra_args(false);
    convert.add_option("model", lm_.models, "Binary or ARPA model")->required()->expected(1);
    query.add_option("model", lm_.model, "Binary or ARPA model")->required();
    query.add_flag("--lines", lm_.by_line, "Print each line's log10 probability, tokens and unknown words");
    for (CLI::App* sub : {&train, &query})
      sub->add_option("text", lm_.texts, "A sentence on each line (default: standard input)");
    for (CLI::App* sub : {&train, &mix, &query}) {
      sub->add_option("--lang", lm_.language,
                      "Tokenise and lower-case raw text in this language (default: divide at white space)");
    }
    for (CLI::App* sub : {&train, &mix, &convert, &query}) {
      sub->add_option("--memory", lm_.memory, "Memory for sorting, such as 500M (default: 1G)")
          ->transform(CLI::AsSizeValue(false));
      sub->add_option("--scratch", lm_.scratch, "Folder for temporary files (default: the system's)");
    }
  }

  void add_segment() {
    using Format = SegmentArguments::Format;
    CLI::App& sub =
        command(app_, "segment", "Divide Korean text into morphemes", [this] { run_segment(segment_); });
    sub.add_option("input", segment_.input, "Text (default: standard input)");
    sub.add_option("-o,--output", segment_.output, "File to write (default: standard output)");
    sub.add_option("--lang", segment_.language, "Language code")->capture_default_str();
    sub.add_option("--model", segment_.model, "Use the morpheme model of a model from Korean");
    sub.add_option("--learn", segment_.learn,
                   "Learn a morpheme model from this text and the input; repeat for more")
        ->allow_extra_args(false)
        ->excludes("--model");
    add_choice(sub, "--prior", segment_.prior,
               {{"lexicon", korean::Prior::kLexicon}, {"uniform", korean::Prior::kUniform}},
               "Weights of the analyses when learning (default: lexicon)");
    sub.get_option("--prior")->needs("--learn");
    sub.add_option("--seed", segment_.seed, "Seed of the sampler")->capture_default_str();
    CLI::App& formats =
        *sub.add_option_group("Formats", "Without one, each word's best morphemes are joined by +")
             ->require_option(0, 1);
    formats.add_flag_callback(
        "--lattice", [this] { segment_.format = Format::kLattice; },
        "Lattices in PLF, with log10 posteriors");
    formats.add_flag_callback(
        "--json", [this] { segment_.format = Format::kJson; },
        "Every analysis, with its morphemes' places, as JSON lines");
    formats.add_flag_callback(
        "--svg", [this] { segment_.format = Format::kSvg; }, "A drawing of the lattices");
  }

  void add_cdec() {
    CLI::App& cdec =
        *app_.add_subcommand("cdec", "Read and write the files of the cdec decoder")->require_subcommand(1);
    CLI::App& decode = command(cdec, "decode", "Translate with grammars in cdec's format",
                               [this] { run_cdec_decode(cdec_); });
    CLI::App& rerank =
        command(cdec, "rerank", "Sort k-best lists by other weights", [this] { run_cdec_rerank(cdec_); });
    CLI::App& export_model = command(cdec, "export", "Write what cdec needs to translate a text with a model",
                                     [this] { run_cdec_export(cdec_); });
    decode.add_option("input", cdec_.input,
                      "Tokens or a PLF lattice on each line, alone or in <seg> (default: standard input)");
    rerank.add_option("input", cdec_.input, "K-best lists (default: standard input)");
    export_model.add_option("input", cdec_.input, "Raw text (default: standard input)");
    decode.add_option("--grammar", cdec_.grammars, "Rules for every line; repeat for more")
        ->allow_extra_args(false);
    decode.add_option("--lm", cdec_.language_models, "Binary or ARPA language model; repeat for more")
        ->allow_extra_args(false);
    decode.add_option("--beam", cdec_.search.pops, "Hypotheses tried for each span")
        ->check(CLI::Range(1, 60000))
        ->capture_default_str();
    decode.add_option("--span-limit", cdec_.search.longest_span, "Words that a rule may cover")
        ->check(CLI::Range(1, 100))
        ->capture_default_str();
    for (CLI::App* sub : {&decode, &rerank}) {
      sub->add_option("--weights", cdec_.weights, "A feature's name and weight on each line")->required();
      sub->add_option("--n-best", cdec_.search.n_best,
                      "List this many translations of each line, with their scores")
          ->check(CLI::Range(1, 10000))
          ->each([this](const std::string&) { cdec_.list_candidates = true; });
      sub->add_option("-o,--output", cdec_.output, "File to write (default: standard output)");
    }
    export_model.add_option("--model", cdec_.model, "Model folder")->required();
    export_model.add_option("--out", cdec_.output, "New folder to write")->required();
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
  ServeArguments serve_;
  ScoreArguments score_;
  MineOptions mine_;
  InspectArguments inspect_;
  AlignArguments align_;
  LmArguments lm_;
  SegmentArguments segment_;
  RecaseArguments recase_;
  CdecArguments cdec_;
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
