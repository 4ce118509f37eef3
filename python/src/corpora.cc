// train, mine, align and score.
#include "glossaries.h"
#include "termwise/score.h"

namespace termwise::python {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

struct Alignment {
  Alignments all;
  size_t index;
};

struct Score {
  std::optional<Similarity> similarity;
  std::optional<double> term_success;
  std::vector<Translation> reports;
};

template <class Options, class Work>
auto run_with(Options options, OnProgress on_progress, const Work& work) {
  Job job(std::move(on_progress));
  job.follow(options);
  std::shared_ptr<decltype(work(options))> result;
  job.run([&] { result = std::make_shared<decltype(work(options))>(work(options)); });
  return std::move(*result);
}

void bind_train(nb::module_& module) {
  nb::class_<TrainResult>(module, "TrainResult", "The scores are 0 if no pair could be set aside.")
      .def_ro("pairs", &TrainResult::pairs)
      .def_ro("dev_pairs", &TrainResult::dev_pairs)
      .def_ro("dev_bleu", &TrainResult::dev_bleu)
      .def_ro("dev_chrf", &TrainResult::dev_chrf);
  const TrainOptions usual;
  module.def(
      "train",
      [](OneOrMore<Path> corpus, Text from, Text to, const Path& out,
         const std::optional<std::string>& engine, const std::optional<Path>& dev, OneOrMore<Path> glossary,
         Text preset, OneOrMore<Path> mono, OneOrMore<std::string> aligner, Text segmentation, bool markers,
         bool tune, const std::optional<Path>& base, Text annotation, bool glossary_only, Text device,
         bool mixed_precision, std::optional<uint32_t> updates, std::optional<uint32_t> batch_tokens,
         std::optional<double> learning_rate, std::optional<double> dropout,
         std::optional<double> max_minutes, uint64_t seed, Text source_column, Text target_column,
         Text encoding, int threads, OnProgress on_progress) {
        std::vector<Aligner> aligners;
        for (const std::string& name : all_of(std::move(aligner)))
          aligners.push_back(parse_choice<Aligner>(name, "aligner"));
        return run_with(
            TrainOptions{all_of(std::move(corpus)),
                         from,
                         to,
                         out,
                         engine ? std::optional(parse_choice<EngineKind>(*engine, "engine")) : std::nullopt,
                         dev,
                         all_of(std::move(glossary)),
                         {source_column, target_column, encoding},
                         parse_choice<Preset>(preset, "preset"),
                         all_of(std::move(mono)),
                         aligners,
                         parse_choice<Segmentation>(segmentation, "segmentation"),
                         markers,
                         tune,
                         base,
                         annotation,
                         glossary_only,
                         device,
                         mixed_precision,
                         updates,
                         batch_tokens,
                         learning_rate,
                         dropout,
                         max_minutes,
                         seed,
                         threads},
            std::move(on_progress), train);
      },
      "corpus"_a, nb::kw_only(), "source_lang"_a, "target_lang"_a, "out"_a, "engine"_a = nb::none(),
      "dev"_a = nb::none(), "glossary"_a = nb::tuple(), "preset"_a = choice_name(usual.preset),
      "mono"_a = nb::tuple(), "aligner"_a = nb::tuple(), "segmentation"_a = choice_name(usual.segmentation),
      "markers"_a = usual.markers, "tune"_a = usual.tune, "base"_a = nb::none(),
      "annotation"_a = usual.annotation, "glossary_only"_a = usual.glossary_only, "device"_a = usual.device,
      "mixed_precision"_a = usual.mixed_precision, "updates"_a = nb::none(), "batch_tokens"_a = nb::none(),
      "learning_rate"_a = nb::none(), "dropout"_a = nb::none(), "max_minutes"_a = nb::none(),
      "seed"_a = usual.seed, "source_column"_a = "", "target_column"_a = "", "encoding"_a = "",
      "threads"_a = 0, "on_progress"_a = nb::none(),
      "Trains a model, with the options of `termwise train`. The same call goes on after an interruption.");
}

void bind_mine(nb::module_& module) {
  nb::class_<MinedPair>(module, "MinedTerm", "A proposed entry for a glossary.")
      .def_ro("source", &MinedPair::source)
      .def_ro("target", &MinedPair::target)
      .def_ro("is_entity", &MinedPair::is_entity)
      .def_ro("score", &MinedPair::score)
      .def_ro("count", &MinedPair::count)
      .def_ro("consistency", &MinedPair::consistency)
      .def("__repr__", [](const MinedPair& term) {
        return nb::str("MinedTerm({!r}, {!r})").format(term.source, term.target);
      });
  const MiningCriteria usual;
  module.def(
      "mine",
      [](OneOrMore<Path> corpus, Text from, Text to, const std::optional<Path>& out, Text kind,
         size_t min_count, double min_consistency, Text source_column, Text target_column, Text encoding,
         int threads, OnProgress on_progress) {
        return run_with(MineOptions{all_of(std::move(corpus)),
                                    from,
                                    to,
                                    out,
                                    std::nullopt,
                                    {parse_choice<MinedKinds>(kind, "kind"), min_count, min_consistency},
                                    {source_column, target_column, encoding},
                                    threads},
                        std::move(on_progress), mine)
            .terms;
      },
      "corpus"_a, nb::kw_only(), "source_lang"_a, "target_lang"_a, "out"_a = nb::none(),
      "kind"_a = choice_name(usual.kinds), "min_count"_a = usual.min_count,
      "min_consistency"_a = usual.min_consistency, "source_column"_a = "", "target_column"_a = "",
      "encoding"_a = "", "threads"_a = 0, "on_progress"_a = nb::none(),
      "Drafts a glossary from parallel text, the best entries first. `out` also gets them, as CSV or TSV.");
}

void bind_align(nb::module_& module) {
  nb::class_<Alignment>(module, "Alignment", "The tokens of one pair, and the links between them.")
      .def_prop_ro("source", [](const Alignment& own) { return own.all.source_tokens(own.index); })
      .def_prop_ro("target", [](const Alignment& own) { return own.all.target_tokens(own.index); })
      .def_prop_ro("links", [](const Alignment& own) {
        std::vector<std::pair<int, int>> links;
        for (const Link link : own.all.links(own.index)) links.emplace_back(link.source, link.target);
        return links;
      });
  const AlignOptions usual;
  module.def(
      "align",
      [](const std::variant<Path, Pairs>& corpus, const std::optional<std::string>& from,
         const std::optional<std::string>& to, Text method, Text symmetrize, bool tokenized,
         std::optional<int> sweeps, uint64_t seed, Text source_column, Text target_column, Text encoding,
         int threads, OnProgress on_progress) {
        const Alignments all = run_with(
            AlignOptions{from.value_or(AlignOptions().from),
                         to.value_or(AlignOptions().to),
                         tokenized,
                         parse_choice<Aligner>(method, "method"),
                         parse_choice<Symmetrization>(symmetrize, "symmetrize"),
                         sweeps,
                         seed,
                         {source_column, target_column, encoding},
                         threads},
            std::move(on_progress), [&](const AlignOptions& options) {
              return std::visit([&](const auto& given) { return Alignments(given, options); }, corpus);
            });
        std::vector<Alignment> each;
        for (size_t i = 0; i < all.size(); ++i) each.push_back({all, i});
        return each;
      },
      "corpus"_a, nb::kw_only(), "source_lang"_a = nb::none(), "target_lang"_a = nb::none(),
      "method"_a = choice_name(usual.method), "symmetrize"_a = choice_name(usual.symmetrization),
      "tokenized"_a = usual.tokenized, "sweeps"_a = nb::none(), "seed"_a = usual.seed, "source_column"_a = "",
      "target_column"_a = "", "encoding"_a = "", "threads"_a = 0, "on_progress"_a = nb::none(),
      "Aligns the words of a corpus, or of a list of pairs.");
}

Score measure(const Texts& hypotheses, const std::optional<OneOrMore<Texts>>& references, Text to,
              const std::optional<Texts>& sources, Text from, const AnyGlossary& glossary, bool lowercase) {
  if (sources.has_value() != glossary.has_value())
    throw UsageError("term success needs both sources and a glossary");
  if (!references && !sources)
    throw UsageError("nothing to compare with; give references, or sources and a glossary");
  Score result;
  Job job;
  job.run([&] {
    if (references) result.similarity = score(hypotheses, all_of(*references), to, lowercase);
    if (!sources) return;
    std::vector<Line> lines;
    for (const std::string& source : *sources) lines.push_back({source});
    result.reports = without_ranges(
        Reviewer(from, to).review(lines, hypotheses, as_glossary(glossary, from, to), job.stop()));
    result.term_success = term_success(result.reports);
  });
  return result;
}

void bind_score(nb::module_& module) {
  const auto of_similarity = [](auto member) {
    return [member](const Score& score) {
      return score.similarity ? std::optional((*score.similarity).*member) : std::nullopt;
    };
  };
  nb::class_<Score>(module, "Score", "Each figure is from 0 to 100, or None if it was not asked for.")
      .def_prop_ro("bleu", of_similarity(&Similarity::bleu))
      .def_prop_ro("chrf", of_similarity(&Similarity::chrf))
      .def_prop_ro("bleu_signature", of_similarity(&Similarity::bleu_signature))
      .def_prop_ro("chrf_signature", of_similarity(&Similarity::chrf_signature))
      .def_ro("term_success", &Score::term_success)
      .def_ro("reports", &Score::reports, "How each translation uses the glossary.");
  module.def("score", measure, "hypotheses"_a, "references"_a = nb::none(), nb::kw_only(), "target_lang"_a,
             "sources"_a = nb::none(), "source_lang"_a = "", "glossary"_a = nb::none(), "lowercase"_a = false,
             "BLEU and chrF against a list of references or several such lists, and term success against a "
             "glossary.");
}

}  // namespace

void bind_corpora(nb::module_& module) {
  bind_train(module);
  bind_mine(module);
  bind_align(module);
  bind_score(module);
}

}  // namespace termwise::python
