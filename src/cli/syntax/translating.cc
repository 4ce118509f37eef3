// The subcommands that make and check translations.
#include "cli/syntax/options.h"

namespace termwise::cli {

void add_translate(CLI::App& app, Parsed& parsed) {
  CLI::App& sub = add_command(app, parsed, "translate", "Translate text, a document or a folder", [&parsed] {
    parsed.translate.options.threads = parsed.threads;
    run_translate(parsed.translate);
  });
  sub.add_option("input", parsed.translate.input, "File or folder to translate (default: standard input)");
  add_output(sub, parsed.translate.output, "File or folder to write (default: standard output)");
  sub.add_option("--model", parsed.translate.model,
                 "Model folder or Hugging Face name (default: OPUS-MT for --from and --to)");
  add_glossary(sub, parsed.translate.glossary);
  sub.add_option("--memory", parsed.translate.memories,
                 "Translations to use again, in any form of corpus; repeat for more, the first winning")
      ->allow_extra_args(false);
  sub.add_option("--report", parsed.translate.report, kReportHelp);
  add_choice(sub, "--format", parsed.translate.format,
             {{"text", std::nullopt},
              {"html", Format::kHtml},
              {"markdown", Format::kMarkdown},
              {"docx", Format::kDocx},
              {"xliff", Format::kXliff},
              {"po", Format::kPo},
              {"android", Format::kAndroid},
              {"json", Format::kJson}},
             "Format of the input (default: by its name); in a folder, the only one to translate");
  sub.get_option("--format")->each([&parsed](const std::string&) { parsed.translate.has_format = true; });
  sub.add_flag("--redo-drafts", parsed.translate.redo_drafts,
               "In XLIFF and PO, also replace translations that wait for review");
  add_search(sub, parsed.translate.options.beam, parsed.translate.precision, parsed.translate.device);
  sub.add_option("--length-penalty", parsed.translate.options.length_penalty,
                 "For a neural model: more favours longer translations")
      ->capture_default_str();
  sub.add_option("--n-best", parsed.translate.options.n_best,
                 "List this many translations of each line, with their scores")
      ->each([&parsed](const std::string&) { parsed.translate.list_candidates = true; });
  sub.add_flag("!--no-enforce", parsed.translate.options.enforce,
               "Only report which terms the model uses unaided");
}

void add_serve(CLI::App& app, Parsed& parsed) {
  server::Options& options = parsed.serve.options;
  CLI::App& sub = add_command(app, parsed, "serve",
                              "Serve a web page, and the APIs of DeepL and LibreTranslate", [&parsed] {
                                parsed.serve.options.threads = parsed.threads;
                                run_serve(parsed.serve);
                              });
  sub.add_option(
      "--model", parsed.serve.models,
      "Model folders or Hugging Face names; en:de=MODEL chooses its languages, and en:de is OPUS-MT");
  sub.add_option("--from", parsed.serve.from, "Source language code, for models that are given without one");
  sub.add_option("--to", parsed.serve.to, "Target language code");
  sub.add_option("--glossary", parsed.serve.glossaries,
                 "Glossaries for every request, the first winning; en:de=FILE gives one to a pair");
  sub.add_option("--keep", options.keep, kKeepHelp);
  sub.add_option("--memory", parsed.serve.memories, "Translations to use again, given like glossaries");
  add_tables(sub, options.tables);
  sub.add_option("--host", options.host, "Address to listen on; any but loopback needs an API key")
      ->capture_default_str();
  sub.add_option("--port", options.port, "Port to listen on; 0 takes a free one")->capture_default_str();
  sub.add_option("--api-key-file", parsed.serve.key_file,
                 "File with the key that clients must send (default: $TERMWISE_API_KEY)");
  sub.add_option("--allow-origin", options.origins,
                 "Sites whose pages may call the server, such as https://cat.example.com");
  sub.add_option("--store", options.store,
                 "SQLite file for clients' glossaries (default: ~/.local/share/termwise/glossaries.sqlite)");
  add_search(sub, options.beam, options.precision, options.device);
}

void add_score(CLI::App& app, Parsed& parsed) {
  CLI::App& sub =
      add_command(app, parsed, "score", "Measure BLEU, chrF, term success or alignment error rate",
                  [&parsed] { run_score(parsed.score); });
  sub.add_option("hypothesis", parsed.score.hypothesis,
                 "Translations or alignments to score, or a TMX, XLIFF or PO file to check")
      ->required();
  add_glossary(sub, parsed.score.glossary);
  sub.add_option("--ref", parsed.score.references, "Reference translation; repeat for more")
      ->allow_extra_args(false)
      ->needs("--to");
  sub.add_option("--source", parsed.score.source, "Source text, for term success")->needs("--from", "--to");
  sub.add_option("--report", parsed.score.report, kReportHelp);
  sub.add_option("--gold", parsed.score.gold, "Gold alignments: 1-2 is sure, 1p2 or 1?2 possible");
  sub.add_option("--gold-base", parsed.score.gold_base, "Number of the first word in the gold links")
      ->check(CLI::Range(0, 1));
  sub.add_flag("--lowercase", parsed.score.lowercase, "Ignore case in BLEU and chrF");
  sub.add_flag("--json", parsed.score.json, "Write JSON");
}

}  // namespace termwise::cli
