#include "platform/linux/web/curl_web.h"

#include <curl/curl.h>

#include <memory>

#include "base/failure.h"
#include "base/finally.h"
#include "base/paths.h"
#include "base/version.h"

namespace deskgate::platform {
namespace {

using tools::keys::Web;

constexpr long kConnectSeconds = 15;

struct Download {
  const Web::Request& request;
  CURL* transfer;
  Web::Response response;

  void read_head() {
    if (response.status != 0) return;
    long code = 0;
    curl_easy_getinfo(transfer, CURLINFO_RESPONSE_CODE, &code);
    response.status = static_cast<int>(code);
    for (curl_header* header = nullptr;
         (header = curl_easy_nextheader(transfer, CURLH_HEADER, -1, header)) != nullptr;) {
      response.headers.emplace_back(header->name, header->value);
    }
  }

  bool keep(std::string_view bytes) {
    const std::string_view taken = bytes.substr(0, request.most_body_bytes - response.body.size());
    response.body += taken;
    return taken.size() == bytes.size();
  }
};

std::size_t take_body(char* bytes, std::size_t /*one*/, std::size_t size, void* into) {
  Download& download = *static_cast<Download*>(into);
  download.read_head();
  const auto& sink = download.request.sink;
  download.response.cut = !(sink ? sink(download.response, {bytes, size}) : download.keep({bytes, size}));
  return download.response.cut ? 0 : size;
}

// As curl_easy_perform, but it gives up the moment that it is told to.
CURLcode perform(CURL* transfer, const std::stop_token& stop) {
  const std::shared_ptr<CURLM> loop(curl_multi_init(), curl_multi_cleanup);
  curl_multi_add_handle(loop.get(), transfer);
  const Finally remove([&] { curl_multi_remove_handle(loop.get(), transfer); });
  const std::stop_callback wake(stop, [&] { curl_multi_wakeup(loop.get()); });
  int count = 0;
  while (!stop.stop_requested() && curl_multi_perform(loop.get(), &count) == CURLM_OK) {
    if (const CURLMsg* done = curl_multi_info_read(loop.get(), &count)) return done->data.result;
    curl_multi_poll(loop.get(), nullptr, 0, 1000, nullptr);
  }
  return CURLE_ABORTED_BY_CALLBACK;
}

}  // namespace

Web::Response CurlWeb::send(const Request& request, const std::stop_token& stop) {
  const std::shared_ptr<CURL> owner(curl_easy_init(), curl_easy_cleanup);
  CURL* transfer = owner.get();
  const auto set = [&](CURLoption option, auto value) {
    const CURLcode status = curl_easy_setopt(transfer, option, value);
    if (status != CURLE_OK) fail(Code::failed, "Cannot make the request: {}.", curl_easy_strerror(status));
  };

  curl_slist* headers = nullptr;
  const Finally release([&] { curl_slist_free_all(headers); });
  for (const auto& [name, value] : request.headers) {
    // "Name;" is how curl is told to send an empty one.
    headers =
        curl_slist_append(headers, fmt::format("{}{} {}", name, value.empty() ? ';' : ':', value).c_str());
  }
  set(CURLOPT_HTTPHEADER, headers);
  set(CURLOPT_HEADEROPT, CURLHEADER_SEPARATE);
  set(CURLOPT_URL, request.url.text().c_str());
  set(CURLOPT_PATH_AS_IS, 1L);
  set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
  set(CURLOPT_NOBODY, request.method == "HEAD" ? 1L : 0L);
  if (request.body || request.method.starts_with('P')) {
    set(CURLOPT_COPYPOSTFIELDS, request.body.value_or("").c_str());
  }
  // A proxy would read the key in a request that is not encrypted.
  if (!request.url.is_encrypted() || request.url.is_loopback()) set(CURLOPT_PROXY, "");
  // Where a company's own authority is named for every other program. The library does not look there.
  if (const std::string trusted = variable("SSL_CERT_FILE").value_or(""); !trusted.empty())
    set(CURLOPT_CAINFO, trusted.c_str());
  set(CURLOPT_USERAGENT, fmt::format("deskgate/{}", version()).c_str());
  set(CURLOPT_ACCEPT_ENCODING, "");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
  set(CURLOPT_TIMEOUT_MS, static_cast<long>(request.limit.value_or(0s) / 1ms));
  // A stream may be silent for days, and its other end may vanish meanwhile.
  set(CURLOPT_TCP_KEEPALIVE, 1L);
  Download download{.request = request, .transfer = transfer};
  set(CURLOPT_WRITEFUNCTION, take_body);
  set(CURLOPT_WRITEDATA, &download);

  const CURLcode status = perform(transfer, stop);
  Response& response = download.response;
  if (status != CURLE_OK && !response.cut) {
    long sent = 0;
    curl_easy_getinfo(transfer, CURLINFO_REQUEST_SIZE, &sent);
    throw Failure(
        status == CURLE_OPERATION_TIMEDOUT ? Code::timeout : Code::failed,
        fmt::format("The request to {} failed: {}.", request.url.origin, curl_easy_strerror(status)),
        sent > 0 ? Effect::unknown : Effect::none);
  }
  download.read_head();
  return std::move(response);
}

}  // namespace deskgate::platform
