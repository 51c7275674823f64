#include "platform/linux/docker/engines.h"

#include <curl/curl.h>
#include <unistd.h>

#include <boost/json/parse.hpp>
#include <fstream>

#include "tools/system/shared/json_path.h"
#include "tools/system/storage/places.h"

namespace deskgate::platform {
namespace {

std::size_t keep_answer(char* bytes, std::size_t /*one*/, std::size_t size, void* into) {
  constexpr std::size_t kMostBytes = std::size_t{64} << 20U;
  return static_cast<std::string*>(into)->append(bytes, size).size() <= kMostBytes ? size : 0;
}

int is_stopped(void* stop, curl_off_t /*to_get*/, curl_off_t /*got*/, curl_off_t /*to_send*/,
               curl_off_t /*sent*/) {
  return static_cast<const std::stop_token*>(stop)->stop_requested() ? 1 : 0;
}

// Colima, Rancher Desktop and others announce their socket only as a context. An engine on another machine is
// not this desktop's.
std::vector<std::string> sockets_of_contexts(const Paths::Path& docker) {
  std::vector<std::string> sockets;
  for (const Paths::Path& context : tools::system::entries_of(docker / "contexts/meta")) {
    std::ifstream file(context / "meta.json");
    json::error_code broken;
    const json::value meta = json::parse(std::string(std::istreambuf_iterator<char>(file), {}), broken);
    std::string host = tools::system::text_at(meta, "/Endpoints/docker/Host");
    if (host.starts_with("unix://")) sockets.push_back(std::move(host));
  }
  return sockets;
}

}  // namespace

std::vector<std::string> Engines::addresses() {
  if (const std::string named = variable("DOCKER_HOST").value_or(""); !named.empty()) return {named};
  std::vector<std::string> addresses =
      sockets_of_contexts(variable("DOCKER_CONFIG").value_or(paths_.home / ".docker"));
  const Paths::Path runtime = paths_.runtime.parent_path();
  for (const Paths::Path& socket :
       {runtime / "docker.sock", runtime / "podman/podman.sock", paths_.home / ".docker/desktop/docker.sock",
        Paths::Path("/run/docker.sock"), Paths::Path("/run/podman/podman.sock")}) {
    const std::string address = "unix://" + socket.string();
    if (std::ranges::count(addresses, address) == 0) addresses.push_back(address);
  }
  return addresses;
}

Engines::Response Engines::send(const Request& request, const std::stop_token& stop) {
  const bool local = request.engine.starts_with("unix://");
  if (!local &&
      (!request.engine.starts_with("tcp://") || !variable("DOCKER_TLS_VERIFY").value_or("").empty())) {
    fail(Code::unsupported, "deskgate reaches an engine over unix:// or plain tcp:// only.");
  }
  const std::string place = request.engine.substr(request.engine.find("://") + 3);
  if (local && ::access(place.c_str(), F_OK) != 0) fail(Code::not_found, "The engine's socket is gone.");
  if (local && ::access(place.c_str(), W_OK) != 0)
    fail(Code::failed, "This user may not use that engine. For Docker, that takes the group `docker`.");

  const std::shared_ptr<CURL> owner(curl_easy_init(), curl_easy_cleanup);
  CURL* transfer = owner.get();
  Response response;
  curl_easy_setopt(transfer, CURLOPT_URL,
                   fmt::format("http://{}{}", local ? "localhost" : place, request.path).c_str());
  if (local) curl_easy_setopt(transfer, CURLOPT_UNIX_SOCKET_PATH, place.c_str());
  // Docker's own default, where curl's would be 80.
  if (!local && place.find(':', place.rfind(']') + 1) == std::string::npos)
    curl_easy_setopt(transfer, CURLOPT_PORT, 2375L);
  if (request.post) curl_easy_setopt(transfer, CURLOPT_POSTFIELDS, "");
  curl_easy_setopt(transfer, CURLOPT_PROXY, "");
  curl_easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(transfer, CURLOPT_TIMEOUT_MS, static_cast<long>(request.patience / 1ms));
  curl_easy_setopt(transfer, CURLOPT_WRITEFUNCTION, keep_answer);
  curl_easy_setopt(transfer, CURLOPT_WRITEDATA, &response.body);
  curl_easy_setopt(transfer, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(transfer, CURLOPT_XFERINFOFUNCTION, is_stopped);
  curl_easy_setopt(transfer, CURLOPT_XFERINFODATA, &stop);

  const CURLcode result = curl_easy_perform(transfer);
  if (result == CURLE_ABORTED_BY_CALLBACK) fail(Code::stopped, "The call was cut short.");
  if (result != CURLE_OK)
    fail(Code::unresponsive, "The engine does not answer: {}.", curl_easy_strerror(result));
  long status = 0;
  curl_easy_getinfo(transfer, CURLINFO_RESPONSE_CODE, &status);
  response.status = static_cast<int>(status);
  return response;
}

}  // namespace deskgate::platform
