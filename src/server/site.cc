// The web page, and what tells of the server itself.
#include "server/routes.h"

namespace termwise::server {
namespace {

const std::initializer_list<std::pair<std::string_view, std::string_view>> kFiles = {
#include "site_files.inc"
};

Response file(std::string_view name) {
  const std::map<Path, std::string> types = {{".html", "text/html; charset=utf-8"},
                                             {".css", "text/css; charset=utf-8"},
                                             {".js", "text/javascript; charset=utf-8"},
                                             {".json", "application/json"},
                                             {".svg", "image/svg+xml"}};
  for (const auto& [own, contents] : kFiles) {
    if (own == name) return {200, types.at(Path(name).extension()), std::string(contents)};
  }
  refuse(404, "the page has no such file");
}

}  // namespace

std::vector<Route> site_routes() {
  return {{"GET", "/", Work::kOpen, [](Call&) { return file("index.html"); }},
          {"GET", "/page/{id}", Work::kOpen, [](Call& call) { return file(call.id); }},
          {"GET", "/openapi.json", Work::kOpen, [](Call&) { return file("openapi.json"); }},
          {"GET", "/health", Work::kOpen, [](Call&) { return json_response({{"status", "ok"}}); }},
          {"GET", "/metrics", Work::kInstant, [](Call& call) {
             return Response{200, "text/plain; version=0.0.4; charset=utf-8", call.service.metrics.text()};
           }}};
}

}  // namespace termwise::server
