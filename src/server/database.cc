#include "server/database.h"

#include <sqlite3.h>

#include "server/http.h"

namespace termwise::server {
namespace {
// For another server that writes to the same file.
constexpr int kPatienceMilliseconds = 20'000;
}  // namespace

Database::Database(const Path& path) : connection_(nullptr, sqlite3_close) {
  sqlite3* opened = nullptr;
  const int result = sqlite3_open_v2(path.c_str(), &opened, SQLITE_OPEN_READWRITE, nullptr);
  connection_.reset(opened);
  check(result);
  sqlite3_busy_timeout(opened, kPatienceMilliseconds);
}

void Database::check(int result) const {
  if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE) return;
  refuse(result == SQLITE_BUSY ? 503 : 500, "the glossary store failed: {}", sqlite3_errstr(result));
}

std::vector<Database::Row> Database::run(std::string_view statement, std::initializer_list<Value> values) {
  sqlite3_stmt* query = nullptr;
  check(sqlite3_prepare_v2(connection_.get(), statement.data(), static_cast<int>(statement.size()), &query,
                           nullptr));
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(query, sqlite3_finalize);
  for (int place = 1; const Value& value : values) {
    const auto* text = std::get_if<std::string_view>(&value);
    check(text != nullptr
              ? sqlite3_bind_text64(query, place, text->data(), text->size(), SQLITE_STATIC, SQLITE_UTF8)
              : sqlite3_bind_int64(query, place, std::get<int64_t>(value)));
    ++place;
  }
  std::vector<Row> rows;
  int result = sqlite3_step(query);
  for (; result == SQLITE_ROW; result = sqlite3_step(query)) {
    Row& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(query); ++column) {
      const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(query, column));
      row.emplace_back(text != nullptr ? text : "");
    }
  }
  check(result);
  return rows;
}

void Database::roll_back() noexcept {
  sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace termwise::server
