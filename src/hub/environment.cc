#include "hub/environment.h"

#include "base/fail.h"
#include "base/installation.h"
#include "base/strings.h"
#include "text/unicode.h"

namespace termwise::hub {
namespace {

// The first that is set and not empty.
std::optional<std::string> variable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (std::string value = termwise::variable(name); !value.empty()) return value;
  }
  return std::nullopt;
}

bool is_on(std::initializer_list<const char*> names) {
  return contains(std::array{"1", "ON", "YES", "TRUE"}, to_upper(variable(names).value_or("")));
}

Path with_home(const std::string& path) {
  if (!path.starts_with("~/")) return path;
  const std::optional<std::string> home = variable({"HOME"});
  if (!home) fail("there is no folder to keep models in; set HOME or XDG_CACHE_HOME");
  return *home + path.substr(1);
}

std::string user_cache() { return variable({"XDG_CACHE_HOME"}).value_or("~/.cache"); }

}  // namespace

Environment Environment::read() {
  const std::string home = variable({"HF_HOME"}).value_or(user_cache() + "/huggingface");
  Environment result{variable({"HF_ENDPOINT"}).value_or("https://huggingface.co"),
                     with_home(variable({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}).value_or(home + "/hub")),
                     is_on({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"}),
                     !is_on({"HF_HUB_DISABLE_PROGRESS_BARS"})};
  while (result.endpoint.ends_with('/')) result.endpoint.pop_back();
  Connection& connection = result.connection;
  connection.certificates = variable({"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"}).value_or("");
  connection.patience = std::clamp(
      parse_number<long>(variable({"HF_HUB_DOWNLOAD_TIMEOUT"}).value_or("")).value_or(10), 1L, 30000L);
  if (is_on({"HF_HUB_DISABLE_IMPLICIT_TOKEN"})) return result;
  std::string token = variable({"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"}).value_or("");
  if (token.empty() && variable({"HOME", "HF_HOME", "HF_TOKEN_PATH", "XDG_CACHE_HOME"})) {
    const Path file = with_home(variable({"HF_TOKEN_PATH"}).value_or(home + "/token"));
    if (std::filesystem::is_regular_file(file)) token = MappedFile(file).bytes();
  }
  if (const std::vector<std::string_view> words = split_words(token); !words.empty())
    connection.token = words[0];
  return result;
}

Path conversions_folder() {
  return with_home(variable({"TERMWISE_CACHE"}).value_or(user_cache() + "/termwise"));
}

}  // namespace termwise::hub
