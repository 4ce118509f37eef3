#include "cli/messages.h"

#include <boost/pfr/core.hpp>
#include <nlohmann/json.hpp>

// A struct of the project's is the list of its fields, so that a new field cannot be forgotten here.
namespace termwise {

template <class T>
concept Record = std::is_class_v<T> && std::is_aggregate_v<T>;

template <Record T>
void to_json(nlohmann::json& list, const T& record) {
  boost::pfr::for_each_field(record, [&](const auto& field) { list.push_back(field); });
}

template <Record T>
void from_json(const nlohmann::json& list, T& record) {
  boost::pfr::for_each_field(record, [&]<class Field>(Field& field, size_t i) {
    if constexpr (std::is_same_v<Field, std::optional<bool>>) {
      if (!list.at(i).is_null()) field = list.at(i).get<bool>();
    } else {
      list.at(i).get_to(field);
    }
  });
}

namespace cli {

// For Answer, whose namespace the JSON library looks in.
using termwise::from_json;  // NOLINT(misc-unused-using-decls)
using termwise::to_json;    // NOLINT(misc-unused-using-decls)

namespace {

std::string packed(const nlohmann::json& value) {
  std::string message;
  nlohmann::json::to_cbor(value, message);
  return message;
}

}  // namespace

std::string to_message(const std::vector<Line>& lines) { return packed(lines); }
std::string to_message(const Answer& answer) { return packed(answer); }
std::vector<Line> lines_in(const std::string& message) { return nlohmann::json::from_cbor(message); }
Answer answer_in(const std::string& message) { return nlohmann::json::from_cbor(message); }

}  // namespace cli
}  // namespace termwise
