#include "server/listener.h"

#include <fmt/chrono.h>
#include <poll.h>
#include <sys/resource.h>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http.hpp>
#include <list>

#include "base/strings.h"
#include "text/unicode.h"

namespace termwise::server {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::awaitable;
using asio::ip::tcp;
using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr size_t kMostConnections = 2000;
constexpr size_t kOtherFiles = 500;
constexpr uint32_t kLargestHead = 16 << 10;
constexpr size_t kBufferBytes = 64 << 10;
// A head must arrive in this time, and a body must move by a stride.
constexpr auto kPatience = 10s;
constexpr size_t kStride = 16 << 10;
constexpr auto kLongestIdle = 75s;
constexpr auto kLookInterval = 1s;
// For the bodies of all requests and responses. One smaller than the buffer is always let in.
constexpr size_t kMostHeldBytes = size_t{256} << 20;
constexpr const char* kNoRoom = "too many large requests are under way; try again soon";

struct Shared {
  Handler* handler = nullptr;
  size_t held_bytes = 0;
  bool is_closing = false;
};

Request head_of(const http::request_header<>& head) {
  const std::string_view target = head.target();
  const size_t mark = std::min(target.find('?'), target.size());
  Request request{head.method_string(), std::string(target.substr(0, mark)),
                  std::string(target.substr(std::min(mark + 1, target.size())))};
  for (const auto& field : head) {
    std::string& value = request.headers[is_ascii(field.name_string()) ? fold(field.name_string()) : ""];
    value.append(value.empty() ? "" : ", ").append(field.value());
  }
  return request;
}

class Connection {
 public:
  Connection(tcp::socket socket, Shared& shared)
      : stream_(std::move(socket)), answered_(stream_.get_executor()), shared_(shared) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { hold(0); }

  // Throws if the client goes away or is too slow.
  awaitable<void> serve() {
    stream_.socket().set_option(tcp::no_delay(true));
    stream_.expires_after(kPatience);
    for (bool goes_on = true; goes_on;) {
      is_idle_ = buffer_.size() == 0;
      if (is_idle_) buffer_.commit(co_await stream_.async_read_some(buffer_.prepare(4096)));
      is_idle_ = false;
      goes_on = co_await exchange();
      goes_on = goes_on && !shared_.is_closing;
      hold(0);
      stream_.expires_after(kLongestIdle);
    }
  }

  // Since when it has been waiting for its client, or never if it is waiting for the server.
  Clock::time_point waiting_since() const {
    return is_answering_ || !stream_.socket().is_open() ? Clock::time_point::max() : waiting_since_;
  }
  void close() { stream_.close(); }
  void close_if_idle() {
    beast::error_code ignored;
    if (is_idle_ && stream_.socket().available(ignored) == 0) close();
  }

 private:
  using Parser = http::request_parser<http::string_body>;

  void hold(size_t bytes) { shared_.held_bytes += bytes - std::exchange(held_, bytes); }

  bool has_room_for(const std::string& body) const {
    return body.size() <= kBufferBytes || shared_.held_bytes <= kMostHeldBytes;
  }

  // Whether another may follow.
  awaitable<bool> exchange() {
    Parser parser;
    Request request;
    Response response;
    try {
      co_await read(parser, request);
    } catch (const Refusal& cause) {
      response = shared_.handler->refusal(request, cause);
    }
    const bool is_read = parser.is_done();
    const bool goes_on = is_read && parser.keep_alive();
    if (response.status == 200) response = co_await answer(request);
    std::string().swap(request.body);
    hold(0);
    if (!has_room_for(response.body)) response = shared_.handler->refusal(request, {429, kNoRoom});
    co_await write(std::move(response), request.method == "HEAD", goes_on && !shared_.is_closing);
    if (is_read) co_return goes_on;
    // Closing with unread bytes would reset the connection, and the client might lose the refusal.
    stream_.socket().shutdown(tcp::socket::shutdown_send);
    stream_.expires_after(kPatience);
    is_idle_ = true;
    for (buffer_.clear(); !shared_.is_closing;)
      co_await stream_.async_read_some(buffer_.prepare(kBufferBytes));
    co_return false;
  }

  static void check(const beast::error_code& error) {
    if (!error) return;
    if (error == http::error::header_limit)
      refuse(431, "the request's head is larger than {} bytes", kLargestHead);
    if (error.category() != make_error_code(http::error::bad_method).category())
      throw beast::system_error(error);
    refuse(400, "bad HTTP: {}", error.message());
  }

  awaitable<void> read(Parser& parser, Request& request) {
    parser.header_limit(kLargestHead);
    parser.body_limit(boost::none);
    stream_.expires_after(kPatience);
    check(std::get<0>(co_await http::async_read_header(stream_, buffer_, parser, asio::as_tuple)));
    request = head_of(parser.get());
    if (!request.header("transfer-encoding").empty() && !parser.chunked())
      throw beast::system_error(http::error::bad_transfer_encoding);
    const size_t limit = shared_.handler->admit(request);
    const auto refuse_size = [&] {
      refuse(413, "the request is larger than the limit of {} MiB", limit >> 20);
    };
    if (parser.content_length().value_or(0) > limit) refuse_size();
    parser.body_limit(limit);
    if (!parser.is_done() && beast::iequals(request.header("expect"), "100-continue"))
      co_await asio::async_write(stream_, asio::buffer(std::string_view("HTTP/1.1 100 Continue\r\n\r\n")));
    std::string& body = parser.get().body();
    for (size_t mark = 0; !parser.is_done();) {
      if (body.size() >= mark) mark = body.size() + kStride, stream_.expires_after(kPatience);
      if (body.size() > kStride) buffer_.reserve(kBufferBytes);
      const auto [error, size] = co_await http::async_read_some(stream_, buffer_, parser, asio::as_tuple);
      if (error == http::error::body_limit) refuse_size();
      check(error);
      hold(body.size());
      if (!has_room_for(body)) throw Refusal(429, kNoRoom);
    }
    request.body = std::move(body);
  }

  awaitable<Response> answer(Request& request) {
    std::optional<Response> response;
    std::stop_source stop;
    request.stop = stop.get_token();
    is_answering_ = true;
    shared_.handler->answer(request, [&, executor = stream_.get_executor()](Response given) {
      asio::post(executor, [&, given = std::move(given)]() mutable {
        response = std::move(given);
        answered_.cancel();
      });
    });
    while (!response) {
      answered_.expires_after(kLookInterval);
      co_await answered_.async_wait(asio::as_tuple);
      pollfd client{stream_.socket().native_handle(), POLLRDHUP, 0};
      if (!response && ::poll(&client, 1, 0) > 0) stop.request_stop();
    }
    is_answering_ = false;
    waiting_since_ = Clock::now();
    co_return std::move(*response);
  }

  awaitable<void> write(Response response, bool is_head, bool goes_on) {
    http::response<http::string_body> message;
    message.result(response.status);
    if (message.result() == http::status::unknown) message.reason("Refused");
    message.set(http::field::date,
                fmt::format("{:%a, %d %b %Y %T} GMT",
                            std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now())));
    message.set(http::field::connection, goes_on ? "keep-alive" : "close");
    if (!response.type.empty()) message.set(http::field::content_type, response.type);
    for (const auto& [name, value] : response.headers) message.set(name, value);
    if (response.status != 204) message.content_length(response.body.size());
    if (!is_head) message.body() = std::move(response.body);
    hold(message.body().size());
    http::response_serializer<http::string_body> serializer(message);
    for (size_t sent = 0, mark = 0; !serializer.is_done();) {
      if (sent >= mark) mark = sent + kStride, stream_.expires_after(kPatience);
      sent += co_await http::async_write_some(stream_, serializer);
    }
  }

  beast::tcp_stream stream_;
  beast::flat_buffer buffer_{kBufferBytes};
  asio::steady_timer answered_;
  Shared& shared_;
  size_t held_ = 0;
  bool is_idle_ = false;
  bool is_answering_ = false;
  Clock::time_point waiting_since_ = Clock::now();
};

// Asks the system for enough files first.
size_t most_connections() {
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &files);
  return std::min<size_t>(kMostConnections,
                          files.rlim_cur - std::min<size_t>(kOtherFiles, files.rlim_cur / 2));
}

}  // namespace

class Listener::Loop {
 public:
  Loop(const std::string& host, uint16_t port) {
    try {
      tcp::endpoint endpoint;
      // Clients that are given "localhost" do not all try both of its addresses.
      for (bool is_first = true;
           const auto& found : tcp::resolver(context_).resolve(host, std::to_string(port))) {
        if (std::exchange(is_first, false) || endpoint.address().is_v6()) endpoint = found;
      }
      acceptor_.open(endpoint.protocol());
      acceptor_.set_option(tcp::acceptor::reuse_address(true));
      acceptor_.bind(endpoint);
    } catch (const beast::system_error& error) {
      fail("cannot listen on {} port {}: {}; choose with --host and --port", host, port,
           error.code().message());
    }
  }

  tcp::endpoint endpoint() const { return acceptor_.local_endpoint(); }

  void run(Handler& handler, const std::function<void(const std::string&)>& on_ready) {
    shared_.handler = &handler;
    acceptor_.listen();
    asio::signal_set signals(context_, SIGINT, SIGTERM);
    signals.async_wait([&](const beast::error_code&, int) {
      signals.clear();
      shared_.is_closing = true;
      acceptor_.close();
      for (Connection& connection : connections_) connection.close_if_idle();
    });
    asio::co_spawn(context_, accept(), [](const std::exception_ptr& error) {
      if (error) std::rethrow_exception(error);
    });
    const asio::ip::address address = endpoint().address();
    on_ready(fmt::format("http://{}:{}",
                         address.is_v6() ? '[' + address.to_string() + ']' : address.to_string(),
                         endpoint().port()));
    context_.run();
  }

 private:
  awaitable<void> accept() {
    const size_t most = most_connections();
    asio::steady_timer pause(context_);
    while (!shared_.is_closing) {
      auto [error, socket] = co_await acceptor_.async_accept(asio::as_tuple);
      if (error) {
        pause.expires_after(10ms);
        co_await pause.async_wait();
        continue;
      }
      if (connections_.size() >= most && !close_slowest()) continue;
      const auto connection = connections_.emplace(connections_.end(), std::move(socket), shared_);
      asio::co_spawn(context_, connection->serve(),
                     [this, connection](const std::exception_ptr&) { connections_.erase(connection); });
    }
  }

  bool close_slowest() {
    Connection& slowest = *std::ranges::min_element(connections_, {}, &Connection::waiting_since);
    if (slowest.waiting_since() == Clock::time_point::max()) return false;
    slowest.close();
    return true;
  }

  asio::io_context context_{1};
  tcp::acceptor acceptor_{context_};
  Shared shared_;
  std::list<Connection> connections_;
};

Listener::Listener(const std::string& host, uint16_t port) : loop_(std::make_unique<Loop>(host, port)) {}
Listener::~Listener() = default;

bool Listener::is_loopback() const { return loop_->endpoint().address().is_loopback(); }

void Listener::run(Handler& handler, const std::function<void(const std::string&)>& on_ready) {
  loop_->run(handler, on_ready);
}

}  // namespace termwise::server
