// Termwise's own API for the terms of a stored glossary, with all that DeepL's format cannot hold.
#include "base/strings.h"
#include "formats/lines.h"
#include "pipeline/glossary_sheet.h"
#include "server/common_parameters.h"
#include "server/routes.h"

namespace termwise::server {
namespace {

constexpr size_t kLargestUnpacked = size_t{10} << 20;
constexpr size_t kMostChanges = 1000;

Pair take_pair(Parameters& parameters) {
  const std::string from = parameters.required("from");
  return Pair::of(from, parameters.required("to"));
}

Response respond(std::span<const Term> terms) {
  Json list = Json::array();
  for (const Term& term : terms) {
    Json& entry = list.emplace_back(Json{{"source", term.source}, {"target", term.target}});
    if (term.status != Term::Status::kAllowed) entry["status"] = choice_name(term.status);
    if (!term.part_of_speech.empty()) entry["part_of_speech"] = term.part_of_speech;
    if (term.case_sensitive) entry["case_sensitive"] = *term.case_sensitive;
    if (term.exact) entry["exact"] = true;
  }
  return json_response({{"terms", std::move(list)}});
}

std::vector<Term> stored_terms(Call& call, const Pair& pair) {
  return call.service.store.read([&](Shelf& shelf) { return shelf.terms(call.id, pair); });
}

Response list_terms(Call& call) { return respond(stored_terms(call, take_pair(call.parameters))); }

// Changes are named one by one, so that two editors do not undo each other's work.
Response change_terms(Call& call) {
  const Pair pair = take_pair(call.parameters);
  const std::vector<Term> removed = take_terms(call.parameters, "remove");
  const std::vector<Term> added = take_terms(call.parameters, "add");
  call.parameters.refuse_others();
  if (removed.size() + added.size() > kMostChanges)
    refuse(413, "a request changes at most {} terms; import a file instead", kMostChanges);
  return call.service.store.write([&](Shelf& shelf) {
    std::vector<Term> terms = shelf.terms(call.id, pair);
    auto place = terms.begin();
    for (const Term& term : removed) {
      place = std::ranges::find(terms, term);
      if (place == terms.end())
        refuse(409, "the glossary no longer has the term \"{}\" as it was", term.source);
      place = terms.erase(place);
    }
    for (const Term& term : added) {
      if (!contains(terms, term)) place = terms.insert(place, term) + 1;
    }
    shelf.put(call.id, pair, terms);
    return Response{204};
  });
}

Response import_terms(Call& call) {
  Parameters& parameters = call.parameters;
  const std::string from = parameters.required("from");
  const std::string to = parameters.required("to");
  const TableOptions tables{parameters.text("source_column"), parameters.text("target_column"),
                            parameters.text("encoding")};
  const ScratchFolder folder;
  const Path path = folder.path() / call.file_name();
  parameters.refuse_others();
  const auto for_client = [&](std::string message) {
    for (const auto& [own, with] : {std::pair{"--source-column", "source_column"},
                                    {"--target-column", "target_column"},
                                    {"--encoding", "encoding"}})
      message = replaced(message, own, with);
    return replaced(message, folder.path().string() + '/', "");
  };
  Glossary glossary;
  write_file(path, call.request.body);
  try {
    // A compressed file has the limit of a plain one.
    ByteReader(path).read_all(kLargestUnpacked);
    glossary = Glossary::read({path}, {from, to, tables});
  } catch (const Error& error) {
    fail("{}", for_client(error.what()));
  }
  const std::vector<Term> terms = glossary.entries();
  Json notes = Json::array();
  for (const std::string& note : glossary.notes()) notes.push_back(for_client(note));
  return call.service.store.write([&](Shelf& shelf) {
    shelf.merge(call.id, Pair::of(from, to), terms);
    return json_response({{"imported", terms.size()}, {"notes", notes}});
  });
}

Response export_terms(Call& call) {
  const Pair pair = take_pair(call.parameters);
  const bool is_tsv = call.parameters.one_of("format", "csv tsv") == "tsv";
  const ScratchFolder folder;
  const Path path = folder.path() / (is_tsv ? "glossary.tsv" : "glossary.csv");
  write_glossary(path, stored_terms(call, pair), pair.from, pair.to);
  return {200,
          is_tsv ? "text/tab-separated-values; charset=utf-8" : "text/csv; charset=utf-8",
          std::string(MappedFile(path).bytes()),
          {{"Content-Disposition", "attachment; filename=" + path.filename().string()}}};
}

}  // namespace

std::vector<Route> term_routes() {
  return {{"GET", "/api/glossaries/{id}/terms", Work::kGlossary, list_terms},
          {"PATCH", "/api/glossaries/{id}/terms", Work::kGlossary, change_terms},
          {"POST", "/api/glossaries/{id}/import", Work::kGlossaryFile, import_terms},
          {"GET", "/api/glossaries/{id}/export", Work::kGlossary, export_terms}};
}

}  // namespace termwise::server
