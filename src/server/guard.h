// Who may ask: the API key, and the checks that keep pages of other sites out.
#pragma once

#include <vector>

#include "server/http.h"

namespace termwise::server {

class Guard {
 public:
  // An empty key lets in any program that can connect. `origins` are sites whose pages may call.
  Guard(std::string key, std::string host, std::vector<std::string> origins);

  // Throws Refusal if a page of another site has made the request. Such a page may still link to "/".
  void check_site(const Request& request) const;
  // The headers that let an allowed site's page read the response.
  void permit_site(const Request& request, Response& response) const;

  // Of the Authorization header; empty without one.
  static std::string_view key_in(const Request& request);
  void check_key(std::string_view given) const;

 private:
  bool is_allowed(std::string_view origin) const;

  std::string key_;
  std::string host_;
  std::vector<std::string> origins_;
};

}  // namespace termwise::server
