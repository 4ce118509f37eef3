// The glossaries that clients have stored. Each has a dictionary for any number of pairs of languages.
#pragma once

#include "base/parallel.h"
#include "server/database.h"
#include "termwise/glossary.h"

namespace termwise::server {

// Bare codes in lower case, such as "en".
struct Pair {
  std::string from;
  std::string to;

  // Of any codes. Throws Error for one that names no language.
  static Pair of(std::string_view from, std::string_view to);
  bool operator==(const Pair&) const = default;
};

struct StoredGlossary {
  struct Dictionary {
    Pair pair;
    size_t sources;        // distinct ones, without those that have only forbidden targets
    std::string revision;  // no other dictionary in this store has had it or will
  };

  std::string id;
  std::string name;
  std::string created;  // in ISO 8601
  std::vector<Dictionary> dictionaries;

  // Null if it has none.
  const Dictionary* find(const Pair& pair) const;
};

// What a transaction may do.
class Shelf {
 public:
  explicit Shelf(Database& database) : database_(database) {}

  // The oldest first.
  std::vector<StoredGlossary> list();
  // All that take an id refuse an unknown one with 404.
  StoredGlossary find(const std::string& id);
  // None if it has no such dictionary.
  std::vector<Term> terms(const std::string& id, const Pair& pair);

  // Returns the id.
  std::string create(const std::string& name);
  void rename(const std::string& id, const std::string& name);
  void put(const std::string& id, const Pair& pair, std::span<const Term> terms);
  // The new terms replace all that have one of their sources.
  void merge(const std::string& id, const Pair& pair, std::span<const Term> terms);
  void remove(const std::string& id, const Pair& pair);
  void remove(const std::string& id);

 private:
  Database& database_;
};

// Safe to use from several threads, and from several programs, at once.
class GlossaryStore {
 public:
  // Made if it does not exist.
  explicit GlossaryStore(const Path& path);

  template <class Work>
  auto read(const Work& work) const {
    return transact("BEGIN", work);
  }
  // All of the work is on the disk when this returns, and none of it if this throws.
  template <class Work>
  auto write(const Work& work) {
    const std::scoped_lock lock(writing_);
    return transact("BEGIN IMMEDIATE", work);
  }

 private:
  template <class Work>
  auto transact(std::string_view begin, const Work& work) const {
    const auto database = connections_.borrow();
    database->run(begin);
    try {
      Shelf shelf(*database);
      auto result = work(shelf);
      database->run("COMMIT");
      return result;
    } catch (...) {
      database->roll_back();
      throw;
    }
  }

  Pool<Database> connections_;
  std::mutex writing_;
};

// For each source, its first target of the highest status: all that DeepL's format can hold.
std::vector<const Term*> best_terms(std::span<const Term> terms);

}  // namespace termwise::server
