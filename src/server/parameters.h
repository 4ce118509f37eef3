// The parameters of a request, from its query and from a body of JSON or a form. Each is taken once, so that
// any that is left can be refused.
#pragma once

#include <nlohmann/json.hpp>

#include "server/http.h"
#include "termwise/choices.h"

namespace termwise::server {

class Parameters {
 public:
  Parameters(const Request& request, bool reads_body);

  // Null is the same as absent.
  bool has(const std::string& name) const;
  bool is_list(const std::string& name) const { return has(name) && values_[name].is_array(); }

  // All of these throw Error for a value of another type.
  std::string text(const std::string& name, const std::string& otherwise = "");
  // Not empty.
  std::string required(const std::string& name);
  // One, or a list.
  std::vector<std::string> texts(const std::string& name);
  // The same, divided at commas too.
  std::vector<std::string> names(const std::string& name);
  std::optional<bool> flag(const std::string& name);
  size_t number(const std::string& name, size_t most);
  // A form spells their members as name[0].member.
  std::vector<Parameters> objects(const std::string& name);
  // Makes the members of an object parameters of their own.
  void unnest(const std::string& name);

  template <class Choice>
  std::optional<Choice> choice(const std::string& name) {
    const std::string given = scalar(name);
    return given.empty() ? std::nullopt : std::optional(parse_choice<Choice>(given, name));
  }
  // One of the words of `choices`, or empty.
  std::string one_of(const std::string& name, std::string_view choices);

  // Throws if any is left that is not empty.
  void refuse_others() const;

 private:
  explicit Parameters(nlohmann::json values) : values_(std::move(values)) {}
  void add_fields(const std::vector<std::pair<std::string, std::string>>& fields);
  nlohmann::json take(const std::string& name);
  std::string scalar(const std::string& name);

  nlohmann::json values_ = nlohmann::json::object();
};

}  // namespace termwise::server
