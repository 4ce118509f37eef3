// DeepL's glossaries. One of version 2 is one of version 3 with a single dictionary.
#include "base/hash.h"
#include "base/strings.h"
#include "formats/delimited.h"
#include "formats/text_file.h"
#include "server/common_parameters.h"
#include "server/routes.h"

namespace termwise::server {
namespace {

struct Entries {
  Pair pair;
  std::vector<Term> terms;
};

Pair take_pair(Parameters& parameters) {
  const std::string from = parameters.required("source_lang");
  return Pair::of(from, parameters.required("target_lang"));
}

// DeepL's TSV has no quoting.
std::vector<Row> split_tabs(std::string_view text) {
  std::vector<Row> rows;
  for (const std::string_view line : split(text, "\n")) {
    Row& row = rows.emplace_back(rows.size() + 1);
    for (const std::string_view cell : split(line, "\t")) row.cells.emplace_back(trim(cell));
  }
  return rows;
}

Entries take_entries(Parameters& parameters) {
  Entries entries{take_pair(parameters)};
  const bool is_csv = parameters.one_of("entries_format", "tsv csv") == "csv";
  const TextFile file(parameters.required("entries"), "entries");
  parameters.refuse_others();
  StringMap<std::string> targets;
  for (const Row& row : is_csv ? parse_delimited(file.text(), file.name(), ',') : split_tabs(file.text())) {
    if (row.empty()) continue;
    const std::string place = fmt::format("line {} of the entries", row.line);
    // A CSV file may name the languages of each row, and so hold several dictionaries.
    const bool names_pair = is_csv && Language::parse(row.cell(2)) && Language::parse(row.cell(3));
    if (names_pair && Pair::of(row.cell(2), row.cell(3)) != entries.pair) continue;
    if (!names_pair && !(row.cell(2).empty() && row.cell(3).empty()))
      fail("{} has more than a source and a target", place);
    if (row.cells.size() == 1)
      fail("{} has no {} between a source and a target", place, is_csv ? "comma" : "tab");
    const Term term{std::string(row.cell(0)), std::string(row.cell(1))};
    check_term(term, place);
    const auto [first, is_new] = targets.try_emplace(term.source, term.target);
    if (first->second != term.target) fail("{} gives a second target to a source", place);
    if (is_new) entries.terms.push_back(term);
  }
  if (entries.terms.empty()) fail("there are no entries from {} to {}", entries.pair.from, entries.pair.to);
  return entries;
}

std::vector<Entries> take_dictionaries(Parameters& parameters) {
  std::vector<Entries> all;
  for (Parameters& dictionary : parameters.objects("dictionaries")) {
    Entries entries = take_entries(dictionary);
    if (std::ranges::contains(all, entries.pair, &Entries::pair))
      fail("two dictionaries are from {} to {}", entries.pair.from, entries.pair.to);
    all.push_back(std::move(entries));
  }
  parameters.refuse_others();
  return all;
}

std::string as_tsv(std::span<const Term> terms) {
  std::string text;
  for (const Term* term : best_terms(terms))
    text.append(text.empty() ? "" : "\n").append(term->source).append("\t").append(term->target);
  return text;
}

Json describe(const StoredGlossary::Dictionary& dictionary) {
  return {{"source_lang", dictionary.pair.from},
          {"target_lang", dictionary.pair.to},
          {"entry_count", dictionary.sources}};
}

Json describe_v3(const StoredGlossary& glossary) {
  Json dictionaries = Json::array();
  for (const StoredGlossary::Dictionary& dictionary : glossary.dictionaries)
    dictionaries.push_back(describe(dictionary));
  return {{"glossary_id", glossary.id},
          {"name", glossary.name},
          {"dictionaries", dictionaries},
          {"creation_time", glossary.created}};
}

const StoredGlossary::Dictionary& only_dictionary(const StoredGlossary& glossary) {
  if (glossary.dictionaries.size() != 1)
    fail("the glossary has {} dictionaries; ask for it under /v3", glossary.dictionaries.size());
  return glossary.dictionaries[0];
}

const StoredGlossary::Dictionary& dictionary_of(const StoredGlossary& glossary, const Pair& pair) {
  const StoredGlossary::Dictionary* dictionary = glossary.find(pair);
  if (dictionary == nullptr) refuse(404, "the glossary has no dictionary from {} to {}", pair.from, pair.to);
  return *dictionary;
}

Json describe_v2(const StoredGlossary& glossary) {
  Json json{{"glossary_id", glossary.id},
            {"name", glossary.name},
            {"ready", true},
            {"creation_time", glossary.created}};
  json.update(describe(only_dictionary(glossary)));
  return json;
}

bool is_v2(const Call& call) { return call.request.path.starts_with("/v2"); }

Response respond(const Call& call, const StoredGlossary& glossary, int status = 200) {
  return json_response(is_v2(call) ? describe_v2(glossary) : describe_v3(glossary), status);
}

Response create(Call& call) {
  const std::string name = call.parameters.required("name");
  const std::vector<Entries> all =
      is_v2(call) ? std::vector{take_entries(call.parameters)} : take_dictionaries(call.parameters);
  return call.service.store.write([&](Shelf& shelf) {
    const std::string id = shelf.create(name);
    for (const auto& [pair, terms] : all) shelf.put(id, pair, terms);
    return respond(call, shelf.find(id), 201);
  });
}

Response list(Call& call) {
  Json list = Json::array();
  for (const StoredGlossary& glossary : call.service.store.read(std::mem_fn(&Shelf::list))) {
    if (!is_v2(call)) list.push_back(describe_v3(glossary));
    if (is_v2(call) && glossary.dictionaries.size() == 1) list.push_back(describe_v2(glossary));
  }
  return json_response({{"glossaries", list}});
}

Response show(Call& call) {
  return call.service.store.read([&](Shelf& shelf) { return respond(call, shelf.find(call.id)); });
}

Response show_entries_v2(Call& call) {
  return call.service.store.read([&](Shelf& shelf) {
    const StoredGlossary glossary = shelf.find(call.id);
    return Response{200, "text/tab-separated-values; charset=utf-8",
                    as_tsv(shelf.terms(call.id, only_dictionary(glossary).pair))};
  });
}

Response show_entries_v3(Call& call) {
  const Pair pair = take_pair(call.parameters);
  return call.service.store.read([&](Shelf& shelf) {
    dictionary_of(shelf.find(call.id), pair);
    const Json dictionary{{"source_lang", pair.from},
                          {"target_lang", pair.to},
                          {"entries", as_tsv(shelf.terms(call.id, pair))},
                          {"entries_format", "tsv"}};
    // DeepL's description has the dictionary at the top, and its clients look for a list.
    Json json = dictionary;
    json["dictionaries"] = Json::array({dictionary});
    return json_response(json);
  });
}

Response edit(Call& call) {
  const std::string name = call.parameters.text("name");
  const std::vector<Entries> all = take_dictionaries(call.parameters);
  return call.service.store.write([&](Shelf& shelf) {
    if (!name.empty()) shelf.rename(call.id, name);
    for (const auto& [pair, terms] : all) shelf.merge(call.id, pair, terms);
    return respond(call, shelf.find(call.id));
  });
}

Response replace_dictionary(Call& call) {
  const Entries entries = take_entries(call.parameters);
  return call.service.store.write([&](Shelf& shelf) {
    shelf.put(call.id, entries.pair, entries.terms);
    return json_response(describe(dictionary_of(shelf.find(call.id), entries.pair)));
  });
}

Response remove_dictionary(Call& call) {
  const Pair pair = take_pair(call.parameters);
  return call.service.store.write([&](Shelf& shelf) {
    dictionary_of(shelf.find(call.id), pair);
    shelf.remove(call.id, pair);
    return Response{204};
  });
}

Response remove(Call& call) {
  // Languages here would mean that the client wants to delete just a dictionary.
  call.parameters.refuse_others();
  return call.service.store.write([&](Shelf& shelf) {
    shelf.remove(call.id);
    return Response{204};
  });
}

}  // namespace

std::vector<Route> deepl_glossary_routes() {
  return {{"POST", "/v2/glossaries", Work::kGlossary, create},
          {"GET", "/v2/glossaries", Work::kGlossary, list},
          {"GET", "/v2/glossaries/{id}", Work::kGlossary, show},
          {"DELETE", "/v2/glossaries/{id}", Work::kGlossary, remove},
          {"GET", "/v2/glossaries/{id}/entries", Work::kGlossary, show_entries_v2},
          {"POST", "/v3/glossaries", Work::kGlossary, create},
          {"GET", "/v3/glossaries", Work::kGlossary, list},
          {"GET", "/v3/glossaries/{id}", Work::kGlossary, show},
          {"PATCH", "/v3/glossaries/{id}", Work::kGlossary, edit},
          {"DELETE", "/v3/glossaries/{id}", Work::kGlossary, remove},
          {"GET", "/v3/glossaries/{id}/entries", Work::kGlossary, show_entries_v3},
          {"PUT", "/v3/glossaries/{id}/dictionaries", Work::kGlossary, replace_dictionary},
          {"DELETE", "/v3/glossaries/{id}/dictionaries", Work::kGlossary, remove_dictionary}};
}

}  // namespace termwise::server
