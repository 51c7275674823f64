#include "cli/calls.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <boost/beast/core/detail/base64.hpp>
#include <cstdio>
#include <cstring>

#include "cli/output.h"
#include "http/client.h"
#include "mcp/message.h"

namespace deskgate::cli {
namespace {

using mcp::member;
using mcp::text_of;

void save_image(std::string_view encoded, const std::string& path) {
  namespace codec = boost::beast::detail::base64;
  std::string bytes(encoded.size(), '\0');
  bytes.resize(codec::decode(bytes.data(), encoded.data(), encoded.size()).first);
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  if (!file || ::write(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes)) {
    fail(Code::failed, "The call succeeded, but its image could not be saved as {}: {}.", path,
         std::strerror(errno));
  }
}

}  // namespace

std::string read_input() {
  std::string text;
  std::array<char, 65536> part{};
  while (const std::size_t count = std::fread(part.data(), 1, part.size(), stdin)) {
    text.append(part.data(), count);
    if (text.size() > kMostRequestBytes) {
      fail(Code::invalid_params, "The input is over {} MiB.", kMostRequestBytes >> 20U);
    }
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  return text.erase(0, text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

void call(const CallOptions& options) {
  const auto fits_a_url = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
  };
  if (!std::ranges::all_of(options.tool, fits_a_url)) {
    fail(Code::not_found, "There is no tool `{}`. A tool's name is one word, such as list_apps.",
         options.tool);
  }
  const json::value result =
      http::Client(http::locate())
          .post("/v1/tools/" + options.tool, options.arguments == "-" ? read_input() : options.arguments);
  if (options.as_json) print(printable(to_text(result)));

  std::string_view image;
  for (const json::value& item : result.at("content").as_array()) {
    if (text_of(member(item, "type")) == "image" && image.empty()) image = text_of(member(item, "data"));
    if (text_of(member(item, "type")) != "text" || options.as_json) continue;
    // A pipe gets the text exactly.
    const std::string_view text = text_of(member(item, "text"));
    print(::isatty(STDOUT_FILENO) != 0 ? printable(text) : std::string(text));
  }
  if (options.image.empty()) {
    if (!image.empty() && !options.as_json) remark("The result has an image, which --image FILE saves.");
  } else if (image.empty()) {
    fail(Code::not_found, "The call succeeded, but its result has no image to save.");
  } else {
    save_image(image, options.image);
  }
}

void status(bool as_json) {
  const http::Client client(http::locate());
  const json::value status = client.status();
  if (as_json) return print(printable(to_text(status)));

  const auto field = [&](std::string_view name) { return cell(member(status, name)); };
  const char* agents = member(status, "enabled") == false ? "turned off"
                       : member(status, "paused") == true ? "paused"
                                                          : "may ask";
  print(fmt::format("deskgate {} is running at {}\nCaller: {}\nAgents: {}\nLevel:  {}\nHTTP:   {}",
                    field("version"), client.endpoint().url(), field("caller"), agents, field("level"),
                    field("url").empty() ? "only on the sockets" : field("url")));
}

}  // namespace deskgate::cli
