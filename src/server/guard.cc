#include "server/guard.h"

#include <arpa/inet.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include "base/strings.h"
#include "text/unicode.h"

namespace termwise::server {
namespace {

std::string in_lower_case(std::string_view name) { return is_ascii(name) ? fold(name) : std::string(name); }

std::string without_port(const std::string& host) {
  return host.substr(0, host.starts_with('[') ? host.find(']') + 1 : host.find(':'));
}

bool is_loopback(const std::string& name) {
  in_addr address{};
  return name == "localhost" || name == "[::1]" ||
         (::inet_pton(AF_INET, name.c_str(), &address) == 1 && name.starts_with("127."));
}

auto digest(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> bytes{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), bytes.data());
  return bytes;
}

}  // namespace

Guard::Guard(std::string key, std::string host, std::vector<std::string> origins)
    : key_(std::move(key)), host_(std::move(host)), origins_(std::move(origins)) {
  if (std::ranges::any_of(key_, [](char c) { return c <= ' ' || c > '~'; }))
    fail<UsageError>("an API key is one word of ASCII letters, digits and punctuation");
  for (std::string& origin : origins_) {
    origin = in_lower_case(origin.substr(0, origin.find_last_not_of('/') + 1));
    if (const size_t mark = origin.find("://");
        mark == origin.npos || origin.find_first_of("/*", mark + 3) != origin.npos)
      fail<UsageError>("{} is not an origin; give one such as https://cat.example.com", origin);
  }
}

bool Guard::is_allowed(std::string_view origin) const { return contains(origins_, in_lower_case(origin)); }

void Guard::check_site(const Request& request) const {
  const std::string host = in_lower_case(request.header("host"));
  // Any site can point a name of its own at this machine. It cannot learn the key that way.
  if (const std::string name = without_port(host);
      key_.empty() && !host.empty() && !is_loopback(name) && name != host_)
    refuse(403, "without an API key, the server answers only under the name localhost or a loopback address");
  const std::string origin = in_lower_case(request.header("origin"));
  if (is_allowed(origin)) return;
  const bool is_link = request.path == "/" && request.header("sec-fetch-mode") == "navigate";
  const bool is_foreign =
      origin.empty() ? is_one_of(request.header("sec-fetch-site"), "cross-site same-site") && !is_link
                     : origin != "http://" + host && origin != "https://" + host;
  if (is_foreign)
    refuse(403, "pages of other sites may not use this server, unless --allow-origin names them");
}

void Guard::permit_site(const Request& request, Response& response) const {
  if (!is_allowed(request.header("origin"))) return;
  response.headers.insert({{"Access-Control-Allow-Origin", std::string(request.header("origin"))},
                           {"Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE"},
                           {"Access-Control-Allow-Headers", "Authorization, Content-Type"}});
}

std::string_view Guard::key_in(const Request& request) {
  const std::vector<std::string_view> words = split_words(request.header("authorization"));
  return words.size() == 2 && is_one_of(in_lower_case(words[0]), "bearer deepl-auth-key") ? words[1] : "";
}

void Guard::check_key(std::string_view given) const {
  if (key_.empty()) return;
  if (given.empty()) refuse(403, "this server needs its API key");
  if (CRYPTO_memcmp(digest(given).data(), digest(key_).data(), SHA256_DIGEST_LENGTH) != 0)
    refuse(403, "the API key is wrong");
}

}  // namespace termwise::server
