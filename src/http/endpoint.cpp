#include "http/endpoint.h"

#include <algorithm>
#include <fstream>

#include "base/failure.h"

namespace deskgate::http {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostTokenBytes = 4096;

// Editors add a byte-order mark and line ends. Anything else that is odd would end up in a header.
std::string clean_token(std::string_view text, std::string_view source) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  constexpr std::string_view kBlanks = " \t\r\n";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  text = text.substr(0, text.find_last_not_of(kBlanks) + 1);
  if (!std::ranges::all_of(text, [](char c) { return c > ' ' && c <= '~'; })) {
    fail(Code::invalid_params, "{} must hold one token and nothing else, as plain text.", source);
  }
  return std::string(text);
}

std::optional<std::string> read_token(const fs::path& path) {
  std::ifstream file(path);
  std::string text(kMostTokenBytes, '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  text.resize(static_cast<std::size_t>(file.gcount()));
  return text.empty() ? std::nullopt : std::optional(clean_token(text, path.string()));
}

// A variable that is set but empty gives no token. It must not fall back on the local one, which can do more.
std::optional<std::string> given_token(const Environment& environment) {
  if (const auto token = environment("DESKGATE_TOKEN")) return clean_token(*token, "DESKGATE_TOKEN");
  const std::optional<std::string> file = environment("DESKGATE_TOKEN_FILE");
  if (!file) return std::nullopt;
  std::optional<std::string> token = read_token(*file);
  if (!token)
    fail(Code::invalid_params, "DESKGATE_TOKEN_FILE names `{}`, which is empty or cannot be read.", *file);
  return token;
}

decltype(Endpoint::address) parse_url(std::string_view url) {
  if (url.starts_with("unix:/")) return fs::path(url.substr(5)).lexically_normal();
  if (url.ends_with("/mcp")) url.remove_suffix(4);
  if (url.ends_with('/')) url.remove_suffix(1);
  std::optional<Authority> authority =
      url.starts_with("http://") ? Authority::parse(url.substr(7)) : std::nullopt;
  if (!authority)
    fail(Code::invalid_params, "DESKGATE_URL must be like http://127.0.0.1:7710 or unix:/path/api.sock.");
  if (authority->port.empty()) authority->port = "80";
  return *authority;
}

bool is_there(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable);
}

}  // namespace

std::string Endpoint::url() const {
  if (const auto* path = std::get_if<fs::path>(&address)) return "unix:" + path->string();
  const auto& [host, port] = std::get<Authority>(address);
  return fmt::format("http://{}:{}", host.find(':') == std::string::npos ? host : '[' + host + ']', port);
}

Endpoint local_endpoint(const Environment& environment) {
  const Paths paths = Paths::of_client(environment);
  return {.address = paths.socket(), .token = read_token(paths.token()).value_or("")};
}

Endpoint locate(const Environment& environment, const fs::path& root) {
  const Paths paths = Paths::of_client(environment);
  const std::optional<std::string> token = given_token(environment);
  Endpoint endpoint{.address = paths.socket(), .token = token.value_or("")};

  // A runtime folder, named or there, means that this is the user's own machine.
  const bool at_home = environment("XDG_RUNTIME_DIR") || is_there(paths.socket());
  if (const std::string url = environment("DESKGATE_URL").value_or(""); !url.empty()) {
    endpoint.address = parse_url(url);
  } else if (!is_there(paths.socket()) && is_there(root / "run/deskgate")) {
    endpoint.address = root / "run/deskgate/api.sock";
  } else if (!at_home && token && (is_there(root / ".dockerenv") || is_there(root / "run/.containerenv"))) {
    endpoint.address = Authority{.host = std::string(kDockerHost), .port = "7710"};
  }

  const auto* path = std::get_if<fs::path>(&endpoint.address);
  return !token && path != nullptr && *path == paths.socket() ? local_endpoint(environment) : endpoint;
}

}  // namespace deskgate::http
