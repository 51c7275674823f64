#include "http/wire.h"

#include <sys/socket.h>

#include <array>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

namespace deskgate::http {
namespace {

namespace beast = boost::beast::http;
using Steady = std::chrono::steady_clock;

constexpr std::uint32_t kMostHeadBytes = 16 * 1024;
constexpr std::size_t kMostResponseBytes = std::size_t{1} << 30U;

// A repeated header is joined, as RFC 9110 has it. Two Hosts or two tokens then match nothing.
Headers headers_of(const beast::fields& fields) {
  Headers headers;
  for (const auto& field : fields) {
    const std::string_view value = field.value();
    const auto [entry, is_new] = headers.try_emplace(lower_case(field.name_string()), value);
    if (!is_new) entry->second.append(", ").append(value);
  }
  return headers;
}

std::string head_of(std::string line, const Headers& headers, std::string_view framing) {
  for (const auto& [name, value] : headers) line.append("\r\n").append(name).append(": ").append(value);
  return line.append("\r\n").append(framing).append("\r\n");
}

std::string status_line(unsigned status) {
  const std::string_view reason = beast::obsolete_reason(beast::int_to_status(status));
  return fmt::format("HTTP/1.1 {} {}", status, reason);
}

std::string length_of(const std::string& body) {
  return fmt::format("content-length: {}\r\n", body.size());
}

Response refusal_for(boost::system::error_code error) {
  const auto refusal = [](unsigned status, const std::string& message) {
    return error_response({Code::invalid_params, message}, status);
  };
  if (error == beast::error::body_limit) {
    return refusal(413, fmt::format("The request is over {} MiB.", kMostRequestBytes >> 20U));
  }
  if (error == beast::error::header_limit) {
    return refusal(431, fmt::format("The headers are over {} KiB.", kMostHeadBytes >> 10U));
  }
  if (error == beast::error::partial_message) return refusal(400, "The request was not sent whole in time.");
  return refusal(400, fmt::format("This is not valid HTTP: {}.", error.message()));
}

}  // namespace

struct Wire::Reader {
  explicit Reader(Socket connected) : socket(std::move(connected)) {}

  // Feeds the parser until `enough`. What it has not taken, a head or a chunk's size, is bounded.
  template <class Parser, class Enough>
  boost::system::error_code parse(Parser& parser, Duration patience, Enough enough) {
    const Time deadline = Steady::now() + patience;
    while (!enough()) {
      boost::system::error_code error = beast::error::need_more;
      if (!unread.empty()) unread.erase(0, parser.put(boost::asio::buffer(unread), error));
      if (!error) continue;
      if (error != beast::error::need_more) return error;
      if (unread.size() > kMostHeadBytes) return beast::error::header_limit;
      const Duration left = deadline - Steady::now();
      if (left <= 0s || !fill(left)) return beast::error::partial_message;
    }
    return {};
  }

  bool fill(Duration patience) {
    const std::string_view bytes = socket.read(buffer, patience);
    unread += bytes;
    return !bytes.empty();
  }

  Socket socket;
  std::string unread;
  bool keep_alive = false;
  std::array<char, 65536> buffer;
};

Wire::Wire(Socket socket) : reader_(std::make_unique<Reader>(std::move(socket))) {}
Wire::Wire(Wire&&) noexcept = default;
Wire& Wire::operator=(Wire&&) noexcept = default;
Wire::~Wire() = default;

const Socket& Wire::socket() const {
  return reader_->socket;
}

std::optional<Request> Wire::read_request(Duration idle, const Screen& screen, const Refusing& refusing) {
  if (reader_->unread.empty() && !reader_->fill(idle)) return std::nullopt;
  beast::request_parser<beast::string_body> parser;
  parser.header_limit(kMostHeadBytes);
  parser.body_limit(kMostRequestBytes);
  if (const auto error = reader_->parse(parser, kHeadPatience, [&] { return parser.is_header_done(); })) {
    return refuse(refusal_for(error), refusing);
  }

  auto& message = parser.get();
  Request request{
      .method = message.method_string(), .target = message.target(), .headers = headers_of(message)};
  if (const std::optional<Response> refusal = screen(request)) return refuse(*refusal, refusing);
  if (lower_case(request.headers.get("expect")) == "100-continue") write(Response{.status = 100});
  parser.eager(true);
  if (const auto error = reader_->parse(parser, kBodyPatience, [&] { return parser.is_done(); })) {
    return refuse(refusal_for(error), refusing);
  }
  reader_->keep_alive = parser.keep_alive();
  request.body = std::move(message.body());
  return request;
}

bool Wire::keeps_alive() const {
  return reader_->keep_alive;
}

std::optional<Response> Wire::read_response() {
  beast::response_parser<beast::string_body> parser;
  parser.body_limit(kMostResponseBytes);
  if (reader_->parse(parser, kBodyPatience, [&] { return parser.is_done(); })) return std::nullopt;
  auto& message = parser.get();
  return Response{
      .status = message.result_int(), .headers = headers_of(message), .body = std::move(message.body())};
}

std::string_view Wire::read_bytes() {
  if (reader_->unread.empty()) return socket().read(reader_->buffer, Socket::kForever);
  const std::size_t count = reader_->unread.copy(reader_->buffer.data(), reader_->buffer.size());
  reader_->unread.erase(0, count);
  return {reader_->buffer.data(), count};
}

bool Wire::write(const Request& request) const {
  const std::string line = fmt::format("{} {} HTTP/1.1", request.method, request.target);
  return socket().write(head_of(line, request.headers, length_of(request.body)), request.body, kBodyPatience);
}

bool Wire::write(const Response& response) const {
  const std::string length = response.status < 200 ? "" : length_of(response.body);
  return socket().write(head_of(status_line(response.status), response.headers, length), response.body,
                        kBodyPatience);
}

bool Wire::write_head(const Response& response) const {
  return socket().write(
      head_of(status_line(response.status), response.headers, "transfer-encoding: chunked\r\n"), "",
      kBodyPatience);
}

bool Wire::write_chunk(std::string_view bytes) const {
  return socket().write(fmt::format("{:x}\r\n", bytes.size()), bytes, kBodyPatience) &&
         socket().write("\r\n", "", kBodyPatience);
}

// Closing on a client that is still sending resets the connection, and the reason would be lost with it. So
// what it sends is discarded for a moment.
std::nullopt_t Wire::refuse(const Response& response, const Refusing& refusing) {
  refusing(response);
  Response last = response;
  last.headers["connection"] = "close";
  write(last);
  ::shutdown(socket().fd(), SHUT_WR);
  const Time deadline = Steady::now() + 2s;
  while (Steady::now() < deadline && !socket().read(reader_->buffer, deadline - Steady::now()).empty()) {
  }
  return std::nullopt;
}

}  // namespace deskgate::http
