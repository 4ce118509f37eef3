// From a request to its route and lane, and from a failure to its response.
#include "server/server.h"

#include <fmt/ranges.h>
#include <malloc.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "base/strings.h"
#include "neural/device/worker.h"
#include "server/guard.h"
#include "server/lane.h"
#include "server/listener.h"
#include "server/routes.h"

namespace termwise::server {
namespace {

using Clock = std::chrono::steady_clock;

// In MiB, by Work.
constexpr std::array<size_t, 6> kLargestBodies = {1, 1, 1, 10, 10, 32};
// In bytes. The listener's own thread answers only what is this small.
constexpr size_t kShortRequest = 4096;
// Enough to fill a neural model's batches.
constexpr size_t kShortThreadsForEachCore = 32;
constexpr size_t kMostShortThreads = 512;
constexpr std::chrono::seconds kTrimInterval(5);

// What stands for {id}, if the path fits the pattern.
std::optional<std::string> match(std::string_view pattern, std::string_view path) {
  const size_t at = pattern.find("{id}");
  if (at == std::string_view::npos) return pattern == path ? std::optional("") : std::nullopt;
  const std::string_view end = pattern.substr(at + 4);
  if (path.size() <= at + end.size() || !path.starts_with(pattern.substr(0, at)) || !path.ends_with(end))
    return std::nullopt;
  const std::string id(path.substr(at, path.size() - at - end.size()));
  return contains(id, '/') ? std::nullopt : std::optional(id);
}

// malloc keeps what each thread has freed, and over time every thread has once held something large.
void give_back_memory(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  while (!std::condition_variable_any().wait_for(lock, stop, kTrimInterval,
                                                 [&] { return stop.stop_requested(); }))
    ::malloc_trim(0);
}

class Dispatcher : public Handler {
 public:
  Dispatcher(const Options& options, Guard guard)
      : options_(options),
        guard_(std::move(guard)),
        service_(options),
        short_({static_cast<size_t>(thread_count()),
                std::min(kShortThreadsForEachCore * thread_count(), kMostShortThreads), 512}) {
    for (const auto list : {deepl_routes, deepl_glossary_routes, libretranslate_routes, translation_routes,
                            term_routes, site_routes})
      std::ranges::copy(list(), std::back_inserter(routes_));
    for (const auto& [name, lane] : {std::pair{"short", &short_},
                                     {"long", &long_},
                                     {"document", &documents_},
                                     {"glossary", &glossaries_}})
      service_.metrics.watch_lane(name, [lane] { return lane->load(); });
  }

  bool has_lost_device() const { return has_lost_device_; }

  size_t admit(const Request& request) override {
    guard_.check_site(request);
    const Route* route = find(request);
    if (route == nullptr && methods_for(request).empty())
      refuse(404, "there is no such path; /openapi.json lists them");
    if (request.method == "OPTIONS") return 0;
    if (route == nullptr) refuse(405, "this path takes {}", methods_for(request));
    // A small request may have its key among its parameters.
    if (route->work > Work::kText) guard_.check_key(Guard::key_in(request));
    if (!request.header("content-encoding").empty()) refuse(415, "send the body without compression");
    return kLargestBodies.at(static_cast<size_t>(route->work)) << 20;
  }

  void answer(Request& request, Reply reply) override {
    const Route* route = find(request);
    const Clock::time_point start = Clock::now();
    if (route == nullptr)
      return reply(finish(request, {204, "", "", {{"Allow", methods_for(request)}}}, start));
    const auto work = [=, this, &request](const Lane::StepAside& step_aside) {
      reply(finish(request, run(*route, request, step_aside), start));
    };
    if (route->work < Work::kText && request.body.size() <= kShortRequest) return work([] {});
    if (!lane_for(*route, request).add(work))
      reply(refusal(request, {429, "the server's queue is full; try again soon"}));
  }

  Response refusal(const Request& request, const Refusal& cause) override {
    return finish(request, describe(request, cause), Clock::now());
  }

 private:
  // A client may double the slash after the address that it was given, or end a path with one.
  static std::string_view path_of(const Request& request) {
    std::string_view path = request.path;
    if (path.starts_with("//")) path.remove_prefix(1);
    if (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
    return path;
  }

  const Route* find(const Request& request) const {
    const auto found = std::ranges::find_if(routes_, [&](const Route& route) {
      return (route.method == request.method || (route.method == "GET" && request.method == "HEAD")) &&
             match(route.path, path_of(request));
    });
    return found == routes_.end() ? nullptr : &*found;
  }

  std::string methods_for(const Request& request) const {
    std::vector<std::string_view> methods;
    for (const Route& route : routes_) {
      if (match(route.path, path_of(request))) methods.push_back(route.method);
    }
    return fmt::to_string(fmt::join(methods, ", "));
  }

  Lane& lane_for(const Route& route, const Request& request) {
    if (route.work <= Work::kText)
      return request.body.size() + request.query.size() <= kShortRequest ? short_ : long_;
    return route.work == Work::kDocument ? documents_ : glossaries_;
  }

  Response run(const Route& route, Request& request, const Lane::StepAside& step_aside) {
    try {
      check_not_stopped(request.stop);
      request.path = std::string(path_of(request));
      Call call{service_,
                request,
                {request, route.work < Work::kGlossaryFile},
                match(route.path, request.path).value_or(""),
                step_aside};
      const std::string keys = call.parameters.text("auth_key") + call.parameters.text("api_key");
      if (route.work != Work::kOpen)
        guard_.check_key(Guard::key_in(request).empty() ? keys : Guard::key_in(request));
      Response response;
      with_threads(options_.threads, [&] { response = route.answer(call); });
      return response;
    } catch (const Refusal& cause) {
      if (cause.status >= 500) options_.on_note(cause.what());
      return describe(request, cause);
    } catch (const FileError& error) {
      options_.on_note("cannot use a file: " + std::generic_category().message(error.code));
      return describe(request, {500, "the server could not use a file of its own"});
    } catch (const neural::DeviceError& error) {
      // Only a new process can use the device again, so this one ends as if it had been told to.
      if (!has_lost_device_.exchange(true)) {
        options_.on_note(error.what());
        ::kill(::getpid(), SIGTERM);
      }
      return describe(request, {500, "the model's device has failed"});
    } catch (const Error& error) {
      return describe(request, {400, error.what()});
    } catch (const Stopped&) {
      return describe(request, {499, "the client closed its side of the connection"});
    } catch (const std::bad_alloc&) {
      options_.on_note("out of memory");
      return describe(request, {503, "the server is out of memory"});
    } catch (const std::exception& error) {
      // Its message might quote the client's text.
      options_.on_note(fmt::format("{} {} failed with {}", route.method, route.path, typeid(error).name()));
      return describe(request, {500, "the server failed"});
    }
  }

  Response describe(const Request& request, const Refusal& cause) const {
    const Route* route = find(request);
    Response response =
        json_response({{route != nullptr ? route->error_key : "message", cause.what()}}, cause.status);
    if (cause.status == 405) response.headers["Allow"] = methods_for(request);
    if (cause.status == 429 || cause.status == 503) response.headers["Retry-After"] = "1";
    return response;
  }

  Response finish(const Request& request, Response response, Clock::time_point start) {
    response.headers.insert({{"Cache-Control", "no-store"}, {"X-Content-Type-Options", "nosniff"}});
    if (response.type != "application/json") {
      response.headers["Content-Security-Policy"] =
          "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
    }
    guard_.permit_site(request, response);
    const Route* route = find(request);
    service_.metrics.count_request(route != nullptr ? route->path : "other", response.status,
                                   std::chrono::duration<double>(Clock::now() - start).count());
    return response;
  }

  const Options& options_;
  Guard guard_;
  Service service_;
  std::vector<Route> routes_;
  std::atomic<bool> has_lost_device_ = false;
  Lane short_;
  Lane long_{{16, 16, 64}};
  Lane documents_{{4, 4, 16}};
  Lane glossaries_{{4, 4, 256}};
};

}  // namespace

void serve(const Options& options) {
  Guard guard(options.key, options.host, options.origins);
  Listener listener(options.host, options.port);
  if (options.key.empty() && !listener.is_loopback()) {
    fail<UsageError>(
        "other machines could reach {}, so the server needs an API key; set TERMWISE_API_KEY or give "
        "--api-key-file",
        options.host);
  }
  Dispatcher dispatcher(options, std::move(guard));
  const std::jthread trimmer(give_back_memory);
  listener.run(dispatcher, options.on_ready);
  if (dispatcher.has_lost_device()) fail("the server has stopped, since its device failed; start it again");
}

}  // namespace termwise::server
