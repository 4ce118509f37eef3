// Translator, and what it returns.
#include "glossaries.h"

namespace termwise::python {
namespace {

// In bytes: so little ends within a second, and is not worth a thread.
constexpr size_t kQuickNeuralText = 400;
constexpr size_t kQuickStatisticalText = 10'000;

std::optional<std::pair<size_t, size_t>> as_pair(Range range) {
  return range.end == 0 ? std::nullopt : std::optional(std::pair(range.begin, range.end));
}

void bind_results(nb::module_& module) {
  nb::class_<TermUse>(module, "TermUse", "A term of the glossary in one translation.")
      .def_ro("source", &TermUse::source, "As the glossary spells it.")
      .def_ro("target", &TermUse::target, "As the glossary spells it.")
      .def_ro("output", &TermUse::output, "As it stands in the translation; empty if it does not.")
      .def_prop_ro(
          "how", [](const TermUse& use) { return choice_name(use.how); }, "model, forced or missed.")
      .def_prop_ro(
          "source_range", [](const TermUse& use) { return as_pair(use.source_range); },
          "The ends of a slice of the source, if it is plain text.")
      .def_prop_ro("output_range", [](const TermUse& use) { return as_pair(use.output_range); })
      .def("__repr__", [](const TermUse& use) {
        return nb::str("TermUse({!r}, {!r}, output={!r}, how={!r})")
            .format(use.source, use.target, use.output, choice_name(use.how));
      });

  nb::class_<Translation>(module, "Translation", "A translation, with the report on its terms.")
      .def_prop_ro("text", &Translation::text)
      .def_prop_ro(
          "candidates",
          [](const Translation& translation) {
            std::vector<std::pair<std::string, double>> all;
            for (const Candidate& candidate : translation.candidates)
              all.emplace_back(candidate.text, candidate.score);
            return all;
          },
          "Texts and their scores, the best first.")
      .def_ro("terms", &Translation::terms)
      .def_ro("hints", &Translation::hints, "Matches that are probably another word, and were not enforced.")
      .def_ro("overruled", &Translation::overruled, "Terms that lost an overlap.")
      .def_ro("forbidden", &Translation::forbidden)
      .def_ro("protected", &Translation::protected_spans, "Placeholders, tags, numbers and the like.")
      .def_prop_ro(
          "memory", [](const Translation& translation) { return choice_name(translation.memory); },
          "none, used, partly or overruled.")
      .def("__str__", &Translation::text)
      .def("__repr__", [](const Translation& translation) {
        return nb::str("Translation({!r})").format(translation.text());
      });
}

// `Given` is one text or a list, and the result is of the same shape.
template <class Given>
auto translate(const Translator& translator, Given given, const AnyGlossary& glossary,
               const std::optional<Memory>& memory, Text markup, Texts ignored_tags, int beam, int n_best,
               double length_penalty, bool enforce, int threads) {
  const Texts texts = all_of(OneOrMore<std::string>(std::move(given)));
  Job job;
  const TranslateOptions options{
      beam, n_best, length_penalty, enforce, threads, memory.value_or(Memory()), job.stop()};
  const TextOptions text_options{.markup = parse_choice<Markup>(markup, "markup"),
                                 .ignored_tags = std::move(ignored_tags)};
  std::vector<Translation> translations;
  const auto work = [&] {
    translations = translate_texts(
        translator, texts, as_glossary(glossary, translator.from(), translator.to()), options, text_options);
  };
  size_t bytes = 0;
  for (const std::string& text : texts) bytes += text.size();
  if (bytes > (translator.is_neural() ? kQuickNeuralText : kQuickStatisticalText)) {
    job.run(work);
  } else {
    const nb::gil_scoped_release released;
    work();
  }
  if constexpr (std::is_same_v<Given, Texts>) {
    return translations;
  } else {
    return std::move(translations[0]);
  }
}

template <class Given>
void bind_translate(nb::class_<Translator>& type, const char* help) {
  type.def("translate", translate<Given>, "text"_a, "glossary"_a = nb::none(), nb::kw_only(),
           "memory"_a = nb::none(), "markup"_a = "none", "ignore_tags"_a = nb::tuple(), "beam"_a = 0,
           "n_best"_a = 1, "length_penalty"_a = 1.0, "enforce"_a = true, "threads"_a = 0, help);
}

std::vector<Translation> translate_document(const Translator& translator, const Path& input,
                                            const Path& output, const AnyGlossary& glossary,
                                            const std::optional<Memory>& memory, int beam, int threads) {
  Job job;
  TranslatedFile file;
  job.run([&] {
    file = translate_path(
        translator, input, output, as_glossary(glossary, translator.from(), translator.to()),
        {.beam = beam, .threads = threads, .memory = memory.value_or(Memory()), .stop = job.stop()});
  });
  log_notes(file.notes);
  return without_ranges(std::move(file.translations));
}

void open(Translator* self, const std::optional<Path>& model, Text from, Text to, Text precision, Text device,
          OnProgress on_progress) {
  Job job(std::move(on_progress));
  ModelOptions options{from, to, parse_choice<Precision>(precision, "precision"), device};
  job.follow(options);
  std::shared_ptr<const Translator> opened;
  job.run([&] { opened = std::make_shared<const Translator>(model.value_or(""), options); });
  new (self) Translator(*opened);
}

}  // namespace

std::vector<Translation> without_ranges(std::vector<Translation> translations) {
  for (Translation& translation : translations) {
    for (std::vector<TermUse>* uses : {&translation.terms, &translation.hints, &translation.forbidden}) {
      for (TermUse& use : *uses) use.source_range = use.output_range = {};
    }
  }
  return translations;
}

void bind_translating(nb::module_& module) {
  bind_results(module);
  nb::class_<Translator> type(module, "Translator",
                              "A model. Several threads may use it at once, and are then batched together.");
  type.def("__init__", open, "model"_a = nb::none(), nb::kw_only(), "source_lang"_a = "",
           "target_lang"_a = "", "precision"_a = "int8", "device"_a = "cpu", "on_progress"_a = nb::none(),
           "Opens a folder or a Hugging Face name; without either, OPUS-MT for the two languages.")
      .def_prop_ro("source_lang", &Translator::from)
      .def_prop_ro("target_lang", &Translator::to)
      .def("translate_file", translate_document, "input"_a, "output"_a, "glossary"_a = nb::none(),
           nb::kw_only(), "memory"_a = nb::none(), "beam"_a = 0, "threads"_a = 0,
           "Translates a document or a .txt file, and returns the report on each segment.");
  bind_translate<std::string>(type,
                              "Translates a text of any number of lines. `markup` is none, xml or html.");
  bind_translate<Texts>(type, "Translates many texts, which is faster than one at a time.");
}

}  // namespace termwise::python
