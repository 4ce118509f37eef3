#include "server/forms.h"

#include <curl/curl.h>

#include <boost/beast/http/rfc7230.hpp>
#include <memory>

#include "base/fail.h"
#include "base/strings.h"

namespace termwise::server {
namespace {

std::string decoded(std::string_view text) {
  const std::string spaced = replaced(text, "+", " ");
  int size = 0;
  const std::unique_ptr<char, void (*)(void*)> bytes(
      curl_easy_unescape(nullptr, spaced.c_str(), static_cast<int>(spaced.size()), &size), curl_free);
  if (!bytes) throw std::bad_alloc();
  return {bytes.get(), static_cast<size_t>(size)};
}

// Of a header such as `form-data; name="q"`.
std::string parameter(std::string_view header, std::string_view name) {
  for (const auto& [key, value] :
       boost::beast::http::param_list(header.substr(std::min(header.find(';'), header.size())))) {
    if (boost::beast::iequals(key, name)) return value;
  }
  return "";
}

}  // namespace

Fields parse_form(std::string_view text) {
  Fields fields;
  for (const std::string_view field : split_any(text, "&")) {
    const size_t sign = field.find('=');
    fields.emplace_back(decoded(field.substr(0, sign)),
                        sign == field.npos ? "" : decoded(field.substr(sign + 1)));
  }
  return fields;
}

Fields parse_multipart(std::string_view body, std::string_view type) {
  const std::string text = "\r\n" + std::string(body);
  const std::vector<std::string_view> parts = split(text, "\r\n--" + parameter(type, "boundary"));
  if (parts.size() < 2 || !parts.back().starts_with("--")) fail("the form does not end with its boundary");
  Fields fields;
  for (size_t i = 1; i + 1 < parts.size(); ++i) {
    const size_t end = parts[i].find("\r\n\r\n");
    std::string name;
    for (const std::string_view line : split(parts[i].substr(0, end), "\r\n")) {
      if (boost::beast::iequals(line.substr(0, line.find(':')), "content-disposition"))
        name = parameter(line, "name");
    }
    if (end == std::string_view::npos || name.empty())
      fail("part {} of the form has no name or no content", i);
    fields.emplace_back(name, parts[i].substr(end + 4));
  }
  return fields;
}

}  // namespace termwise::server
