#include "server/parameters.h"

#include "base/strings.h"
#include "server/forms.h"
#include "text/unicode.h"

namespace termwise::server {
namespace {

using Json = nlohmann::json;

constexpr size_t kLongestQuotedName = 60;

// A value may be nested to any depth, so it is moved and never copied or written, which would recurse.
Json parse_object(const std::string& body) {
  try {
    Json value = Json::parse(body);
    if (value.is_object()) return value;
  } catch (const Json::parse_error& error) {
    fail("the body is not JSON in UTF-8, at byte {}", error.byte);
  } catch (const Json::out_of_range&) {
    fail("the body has a number that is too large");
  }
  fail("the body must be a JSON object");
}

std::string as_text(Json& value, const std::string& name) {
  if (!value.is_string()) fail("{} must be text", name);
  auto& text = value.get_ref<std::string&>();
  if (contains(text, '\0')) fail("{} holds a NUL, which text never does", name);
  return std::move(text);
}

}  // namespace

Parameters::Parameters(const Request& request, bool reads_body) {
  if (reads_body && !request.body.empty()) {
    const std::string_view header = request.header("content-type");
    const std::string type = is_ascii(header) ? fold(trim(header.substr(0, header.find(';')))) : "";
    if (type == "application/json") {
      values_ = parse_object(request.body);
    } else if (type == "application/x-www-form-urlencoded" && !request.body.starts_with('{')) {
      add_fields(parse_form(request.body));
    } else if (type == "multipart/form-data") {
      add_fields(parse_multipart(request.body, header));
    } else {
      refuse(415, "send JSON with Content-Type: application/json, or a form with its own type");
    }
  }
  add_fields(parse_form(request.query));
}

void Parameters::add_fields(const Fields& fields) {
  for (const auto& [name, text] : fields) {
    if (find_invalid_utf8(name) != name.npos || find_invalid_utf8(text) != text.npos)
      fail("a field of the form or the query is not UTF-8");
    Json& value = values_[name];
    if (value.is_null()) {
      value = text;
      continue;
    }
    if (!value.is_array()) {
      Json first = std::exchange(value, Json::array());
      value.push_back(std::move(first));
    }
    value.push_back(text);
  }
}

bool Parameters::has(const std::string& name) const {
  return values_.contains(name) && !values_[name].is_null();
}

Json Parameters::take(const std::string& name) {
  Json value = std::move(values_[name]);
  values_.erase(name);
  return value;
}

void Parameters::unnest(const std::string& name) {
  if (!has(name)) return;
  const Json members = take(name);
  if (!members.is_object()) fail("{} must be an object", name);
  for (const auto& [key, value] : members.items()) {
    if (has(key)) fail("{} is given both in {} and beside it", key, name);
    values_[key] = value;
  }
}

std::string Parameters::scalar(const std::string& name) {
  return has(name) && (values_[name].is_number() || values_[name].is_boolean()) ? take(name).dump()
                                                                                : text(name);
}

std::string Parameters::text(const std::string& name, const std::string& otherwise) {
  if (is_list(name)) fail("{} must be given once, as text", name);
  Json value = take(name);
  return value.is_null() ? otherwise : as_text(value, name);
}

std::string Parameters::required(const std::string& name) {
  std::string value = text(name);
  if (trim(value).empty()) fail("{} is missing", name);
  return value;
}

std::vector<std::string> Parameters::texts(const std::string& name) {
  Json value = take(name);
  if (value.is_object()) fail("{} must be text or a list of texts", name);
  std::vector<std::string> all;
  for (Json& item : value) all.push_back(as_text(item, name));
  return all;
}

std::vector<std::string> Parameters::names(const std::string& name) {
  std::vector<std::string> all;
  for (const std::string& list : texts(name)) {
    for (const std::string_view item : split_any(list, ", ")) all.emplace_back(item);
  }
  return all;
}

std::optional<bool> Parameters::flag(const std::string& name) {
  const std::string given = fold(scalar(name));
  if (given.empty()) return std::nullopt;
  if (!is_one_of(given, "true false 1 0")) fail("{} must be true or false", name);
  return is_one_of(given, "true 1");
}

size_t Parameters::number(const std::string& name, size_t most) {
  const std::string given = scalar(name);
  const size_t value = given.empty() ? 0 : parse_number<size_t>(given).value_or(SIZE_MAX);
  if (value > most) fail("{} must be a whole number from 0 to {}", name, most);
  return value;
}

std::vector<Parameters> Parameters::objects(const std::string& name) {
  Json list = take(name);
  if (!list.is_null() &&
      (!list.is_array() || !std::all_of(list.begin(), list.end(), std::mem_fn(&Json::is_object))))
    fail("{} must be a list of objects", name);
  std::vector<Parameters> all;
  for (Json& item : list) all.push_back(Parameters(std::move(item)));
  for (auto& fields = values_.get_ref<Json::object_t&>();;) {
    const std::string prefix = fmt::format("{}[{}].", name, all.size());
    Json members;
    for (auto field = fields.lower_bound(prefix); field != fields.end() && field->first.starts_with(prefix);
         field = fields.erase(field))
      members[field->first.substr(prefix.size())] = std::move(field->second);
    if (members.is_null()) return all;
    all.push_back(Parameters(std::move(members)));
  }
}

std::string Parameters::one_of(const std::string& name, std::string_view choices) {
  std::string given = scalar(name);
  if (!given.empty() && !is_one_of(given, choices))
    fail("{} must be one of {}", name, replaced(choices, " ", ", "));
  return given;
}

void Parameters::refuse_others() const {
  for (const auto& [name, value] : values_.items()) {
    if (!value.empty() && !(value.is_string() && value.get_ref<const std::string&>().empty()))
      fail("the parameter \"{}\" is not supported", first_chars(name, kLongestQuotedName));
  }
}

}  // namespace termwise::server
