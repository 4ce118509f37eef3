// As much of SQLite as the glossary store needs.
#pragma once

#include <memory>
#include <variant>

#include "base/files.h"

struct sqlite3;

namespace termwise::server {

// One connection, for one thread at a time. Its failures are the server's, and not the client's.
class Database {
 public:
  using Value = std::variant<int64_t, std::string_view>;
  using Row = std::vector<std::string>;

  explicit Database(const Path& path);

  // One statement, with a value for each "?".
  std::vector<Row> run(std::string_view statement, std::initializer_list<Value> values = {});
  // Does nothing outside a transaction.
  void roll_back() noexcept;

 private:
  void check(int result) const;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace termwise::server
