#include "glossaries.h"

namespace termwise::python {
namespace {

void bind_term(nb::module_& module) {
  nb::class_<Term>(module, "Term", "An entry of a glossary.")
      .def(
          "__init__",
          [](Term* self, Text source, Text target, Text part_of_speech, std::optional<bool> case_sensitive,
             bool exact, Text status) {
            new (self) Term{source,         target, part_of_speech,
                            case_sensitive, exact,  parse_choice<Term::Status>(status, "status")};
          },
          "source"_a, "target"_a, nb::kw_only(), "part_of_speech"_a = "", "case_sensitive"_a = nb::none(),
          "exact"_a = false, "status"_a = "allowed")
      .def_ro("source", &Term::source)
      .def_ro("target", &Term::target)
      .def_ro("part_of_speech", &Term::part_of_speech)
      .def_ro("case_sensitive", &Term::case_sensitive)
      .def_ro("exact", &Term::exact, "The target must not inflect or join a compound.")
      .def_prop_ro(
          "status", [](const Term& term) { return choice_name(term.status); },
          "forbidden, admitted, allowed or preferred.")
      .def("__eq__",
           [](const Term& term, nb::handle other) {
             return nb::isinstance<Term>(other) && term == nb::cast<const Term&>(other);
           })
      .def("__hash__", [](const Term& term) { return std::hash<std::string>()(term.source); })
      .def("__repr__",
           [](const Term& term) { return nb::str("Term({!r}, {!r})").format(term.source, term.target); });
}

template <class Read>
auto read_with_notes(const Read& read) {
  decltype(read()) result;
  Job().run([&] { result = read(); });
  log_notes(result.notes());
  return result;
}

}  // namespace

Glossary as_glossary(const AnyGlossary& given, Text from, Text to) {
  if (!given) return {};
  if (const auto* glossary = std::get_if<Glossary>(&*given)) return *glossary;
  std::vector<Term> terms;
  if (const auto* map = std::get_if<TermMap>(&*given)) {
    for (const auto& [source, targets] : *map) {
      for (const std::string& target : all_of(targets)) terms.push_back({source, target});
    }
  } else {
    for (const auto& entry : std::get<TermList>(*given))
      terms.push_back(entry.index() == 0 ? std::get<0>(entry)
                                         : Term{std::get<1>(entry).first, std::get<1>(entry).second});
  }
  return {std::move(terms), from, to};
}

void bind_glossaries(nb::module_& module) {
  bind_term(module);
  nb::class_<Glossary>(module, "Glossary", "Terms and the translations that they must get. Immutable.")
      .def(
          "__init__",
          [](Glossary* self, std::variant<TermMap, TermList> terms, Text from, Text to) {
            const AnyGlossary given =
                std::visit([](auto& own) { return AnyGlossary(std::move(own)); }, terms);
            new (self) Glossary(read_with_notes([&] { return as_glossary(given, from, to); }));
          },
          "terms"_a, nb::kw_only(), "source_lang"_a, "target_lang"_a)
      .def_static(
          "read",
          [](OneOrMore<Path> files, Text from, Text to, OneOrMore<Path> keep, Text source_column,
             Text target_column, Text encoding) {
            const GlossaryOptions options{
                from, to, {source_column, target_column, encoding}, all_of(std::move(keep))};
            return read_with_notes([&] { return Glossary::read(all_of(std::move(files)), options); });
          },
          "files"_a, nb::kw_only(), "source_lang"_a, "target_lang"_a, "keep"_a = nb::tuple(),
          "source_column"_a = "", "target_column"_a = "", "encoding"_a = "",
          "Reads CSV, TSV, XLSX or TBX files. An earlier one wins.")
      .def_prop_ro("terms", &Glossary::entries)
      .def("__len__", [](const Glossary& glossary) { return glossary.entries().size(); });

  nb::class_<Memory>(module, "Memory", "Finished translations, to be used again. Immutable.")
      .def_static(
          "read",
          [](OneOrMore<Path> files, Text from, Text to, Text encoding) {
            return read_with_notes(
                [&] { return Memory::read(all_of(std::move(files)), from, to, {.encoding = encoding}); });
          },
          "files"_a, nb::kw_only(), "source_lang"_a, "target_lang"_a, "encoding"_a = "",
          "Reads corpora in any form that training does. An earlier one wins.");
}

}  // namespace termwise::python
