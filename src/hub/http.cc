#include "hub/http.h"

#include <curl/curl.h>
#include <openssl/crypto.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/installation.h"

namespace termwise::hub {
namespace {

constexpr long kMostRedirections = 10;

struct Sink {
  const File& file;
  uint64_t done;
  uint64_t size;
  const Progress& progress;
  std::exception_ptr error;
};

size_t write_to_sink(const char* bytes, size_t /*one*/, size_t count, Sink* sink) {
  try {
    if (count > sink->size - sink->done) return CURL_WRITEFUNC_ERROR;
    sink->file.write({bytes, count});
    sink->done += count;
    sink->progress(static_cast<double>(sink->done) / static_cast<double>(sink->size));
    return count;
  } catch (...) {
    sink->error = std::current_exception();
    return CURL_WRITEFUNC_ERROR;
  }
}

// OpenSSL would look for its settings where it was built, and on this machine anyone might write there.
CURL* new_handle() {
  OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);
  return curl_easy_init();
}

}  // namespace

Request::Request(const std::string& url, const Connection& connection)
    : curl_(new_handle(), curl_easy_cleanup) {
  CURL* curl = curl_.get();
  if (curl == nullptr) throw std::bad_alloc();
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_REDIR_PROTOCOLS_STR, url.starts_with("https:") ? "https" : "http,https");
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, kMostRedirections);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "termwise/" TERMWISE_VERSION);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, connection.patience);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, connection.patience);
  const std::string certificates =
      connection.certificates.empty() ? installed_data("cacert.pem").string() : connection.certificates;
  curl_easy_setopt(curl, CURLOPT_CAINFO, certificates.c_str());
  curl_easy_setopt(curl, CURLOPT_CAPATH, nullptr);
  if (!connection.token.empty()) {
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, connection.token.c_str());
  }
}

long Request::perform() {
  const CURLcode result = curl_easy_perform(curl_.get());
  if (result != CURLE_OK && result != CURLE_HTTP_RETURNED_ERROR && result != CURLE_RANGE_ERROR)
    throw Broken{curl_easy_strerror(result)};
  long status = 0;
  curl_easy_getinfo(curl_.get(), CURLINFO_RESPONSE_CODE, &status);
  return status;
}

long Request::head() {
  curl_easy_setopt(curl_.get(), CURLOPT_NOBODY, 1L);
  return perform();
}

long Request::download(const File& file, uint64_t size, const Progress& progress) {
  Sink sink{file, static_cast<uint64_t>(::lseek(file.descriptor(), 0, SEEK_END)), size, progress};
  if (sink.done >= size) return 200;
  curl_easy_setopt(curl_.get(), CURLOPT_WRITEFUNCTION, write_to_sink);
  curl_easy_setopt(curl_.get(), CURLOPT_WRITEDATA, &sink);
  curl_easy_setopt(curl_.get(), CURLOPT_RESUME_FROM_LARGE, static_cast<curl_off_t>(sink.done));
  const uint64_t start = sink.done;
  try {
    const long status = perform();
    if (start == 0 || (status != 200 && status != 416)) return status;
  } catch (const Broken&) {
    if (sink.error) std::rethrow_exception(sink.error);
    throw;
  }
  if (::ftruncate(file.descriptor(), 0) != 0) fail_on_file(file.name(), "write");
  return download(file, size, progress);
}

std::optional<std::string> Request::header(const char* name, int answer) const {
  curl_header* found = nullptr;
  if (curl_easy_header(curl_.get(), name, 0, CURLH_HEADER, answer, &found) != CURLHE_OK) return std::nullopt;
  return found->value;
}

std::optional<std::string> Request::first_header(const char* name) const {
  for (int answer = 0; answer <= kMostRedirections; ++answer) {
    if (std::optional<std::string> value = header(name, answer)) return value;
  }
  return std::nullopt;
}

}  // namespace termwise::hub
