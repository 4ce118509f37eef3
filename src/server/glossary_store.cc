#include "server/glossary_store.h"

#include <fcntl.h>

#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>

#include "base/hash.h"
#include "base/strings.h"
#include "server/http.h"
#include "termwise/choices.h"
#include "text/language.h"
#include "text/unicode.h"

namespace termwise::server {
namespace {

constexpr int kFormat = 1;
constexpr std::string_view kApplication = "1415009139";  // "TWgs"
constexpr size_t kMostGlossaries = 1000;
constexpr size_t kMostDictionaries = 200;
constexpr size_t kMostTerms = 250'000;
constexpr size_t kLongestName = 1024;
constexpr size_t kFields = 6;

constexpr std::array kTables = {
    "CREATE TABLE glossaries (id TEXT PRIMARY KEY, name TEXT NOT NULL, created TEXT NOT NULL)",
    "CREATE TABLE dictionaries (revision INTEGER PRIMARY KEY AUTOINCREMENT, "
    "glossary TEXT NOT NULL REFERENCES glossaries ON DELETE CASCADE, source_lang TEXT NOT NULL, "
    "target_lang TEXT NOT NULL, sources INTEGER NOT NULL, terms TEXT NOT NULL, "
    "UNIQUE (glossary, source_lang, target_lang))"};

// A line for each term, with tabs between its source, target, status, part of speech, case and exactness.
std::string as_table(std::span<const Term> terms) {
  std::string table;
  const auto as_field = [](std::string text) {
    std::ranges::replace_if(text, is_ascii_space, ' ');
    return text;
  };
  for (const Term& term : terms) {
    fmt::format_to(std::back_inserter(table), "{}\t{}\t{}\t{}\t{}\t{:d}\n", as_field(term.source),
                   as_field(term.target), choice_name(term.status), as_field(term.part_of_speech),
                   term.case_sensitive ? fmt::format("{:d}", *term.case_sensitive) : "", term.exact);
  }
  return table;
}

std::vector<Term> from_table(std::string_view table) {
  std::vector<Term> terms;
  for (const std::string_view line : split_any(table, "\n")) {
    const std::vector<std::string_view> fields = split(line, "\t");
    if (fields.size() != kFields) refuse(500, "the glossary store is damaged");
    terms.push_back({std::string(fields[0]), std::string(fields[1]), std::string(fields[3]),
                     fields[4].empty() ? std::nullopt : std::optional(fields[4] == "1"), fields[5] == "1",
                     parse_choice<Term::Status>(fields[2], "status")});
  }
  return terms;
}

void check_name(const std::string& name) {
  if (trim(name).empty() || name.size() > kLongestName)
    fail("a glossary's name is not blank, and has at most {} bytes", kLongestName);
}

StoredGlossary describe(Database& database, const Database::Row& row) {
  StoredGlossary glossary{row[0], row[1], row[2]};
  for (const Database::Row& own : database.run("SELECT source_lang, target_lang, sources, revision FROM "
                                               "dictionaries WHERE glossary = ? ORDER BY 1, 2",
                                               {glossary.id}))
    glossary.dictionaries.push_back({{own[0], own[1]}, std::stoul(own[2]), own[3]});
  return glossary;
}

std::unique_ptr<Database> connect(const Path& path) {
  auto database = std::make_unique<Database>(path);
  for (const char* setting :
       {"PRAGMA synchronous = FULL", "PRAGMA foreign_keys = ON", "PRAGMA secure_delete = ON"})
    database->run(setting);
  return database;
}

void set_up(Database& database) {
  database.run("BEGIN IMMEDIATE");
  if (database.run("SELECT 1 FROM sqlite_schema").empty()) {
    for (const char* table : kTables) database.run(table);
    database.run(fmt::format("PRAGMA application_id = {}", kApplication));
    database.run(fmt::format("PRAGMA user_version = {}", kFormat));
  }
  if (database.run("PRAGMA application_id")[0][0] != kApplication) fail("this is another program's database");
  if (std::stoi(database.run("PRAGMA user_version")[0][0]) > kFormat)
    fail("a later version of Termwise wrote this store");
  database.run("COMMIT");
  // Readers then never wait for a writer.
  database.run("PRAGMA journal_mode = WAL");
}

}  // namespace

Pair Pair::of(std::string_view from, std::string_view to) {
  return {Language(from).code(), Language(to).code()};
}

const StoredGlossary::Dictionary* StoredGlossary::find(const Pair& pair) const {
  const auto found = std::ranges::find(dictionaries, pair, &Dictionary::pair);
  return found == dictionaries.end() ? nullptr : &*found;
}

std::vector<const Term*> best_terms(std::span<const Term> terms) {
  std::vector<const Term*> best;
  HashMap<std::string_view, size_t> places;
  for (const Term& term : terms) {
    if (term.status == Term::Status::kForbidden) continue;
    const auto [place, is_new] = places.try_emplace(term.source, best.size());
    if (is_new) best.push_back(&term);
    if (term.status > best[place->second]->status) best[place->second] = &term;
  }
  return best;
}

std::vector<StoredGlossary> Shelf::list() {
  std::vector<StoredGlossary> all;
  for (const Database::Row& row : database_.run("SELECT id, name, created FROM glossaries ORDER BY rowid"))
    all.push_back(describe(database_, row));
  return all;
}

StoredGlossary Shelf::find(const std::string& id) {
  const std::vector<Database::Row> rows =
      database_.run("SELECT id, name, created FROM glossaries WHERE id = ?", {id});
  if (rows.empty()) refuse(404, "there is no glossary with this id");
  return describe(database_, rows[0]);
}

std::vector<Term> Shelf::terms(const std::string& id, const Pair& pair) {
  const StoredGlossary glossary = find(id);
  const StoredGlossary::Dictionary* dictionary = glossary.find(pair);
  if (dictionary == nullptr) return {};
  return from_table(
      database_.run("SELECT terms FROM dictionaries WHERE revision = ?", {dictionary->revision})[0][0]);
}

std::string Shelf::create(const std::string& name) {
  check_name(name);
  if (std::stoul(database_.run("SELECT count(*) FROM glossaries")[0][0]) >= kMostGlossaries)
    refuse(456, "there are already {} glossaries, which is the limit; delete one", kMostGlossaries);
  std::string id = to_string(boost::uuids::random_generator()());
  database_.run("INSERT INTO glossaries VALUES (?, ?, strftime('%Y-%m-%dT%H:%M:%fZ'))", {id, name});
  return id;
}

void Shelf::rename(const std::string& id, const std::string& name) {
  check_name(name);
  database_.run("UPDATE glossaries SET name = ? WHERE id = ?", {name, find(id).id});
}

void Shelf::put(const std::string& id, const Pair& pair, std::span<const Term> terms) {
  if (const StoredGlossary glossary = find(id);
      !glossary.find(pair) && glossary.dictionaries.size() >= kMostDictionaries)
    refuse(413, "a glossary has at most {} dictionaries", kMostDictionaries);
  if (terms.size() > kMostTerms)
    refuse(413, "a stored dictionary has at most {} terms; give a larger one with --glossary", kMostTerms);
  database_.run("REPLACE INTO dictionaries VALUES (NULL, ?, ?, ?, ?, ?)",
                {id, pair.from, pair.to, std::ssize(best_terms(terms)), as_table(terms)});
}

void Shelf::merge(const std::string& id, const Pair& pair, std::span<const Term> terms) {
  HashSet<std::string_view> sources;
  for (const Term& term : terms) sources.insert(term.source);
  std::vector<Term> all = this->terms(id, pair);
  std::erase_if(all, [&](const Term& term) { return sources.contains(term.source); });
  all.append_range(terms);
  put(id, pair, all);
}

void Shelf::remove(const std::string& id, const Pair& pair) {
  database_.run("DELETE FROM dictionaries WHERE glossary = ? AND source_lang = ? AND target_lang = ?",
                {find(id).id, pair.from, pair.to});
}

void Shelf::remove(const std::string& id) {
  database_.run("DELETE FROM glossaries WHERE id = ?", {find(id).id});
}

GlossaryStore::GlossaryStore(const Path& path)
    : connections_([path = std::filesystem::absolute(path)] { return connect(path); }) {
  make_folders(std::filesystem::absolute(path).parent_path(), "name another file with --store");
  // Private from the start. SQLite gives its other files the same mode.
  File(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), path, "open").descriptor();
  try {
    set_up(*connections_.borrow());
  } catch (const Error& error) {
    fail("{}: {}; name another file with --store", path.string(), error.what());
  }
}

}  // namespace termwise::server
