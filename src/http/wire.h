// HTTP/1.1 on a socket. The only user of Beast.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "http/message.h"
#include "http/socket.h"

namespace deskgate::http {

class Wire {
 public:
  // For a message that has begun to arrive, and for a reader that takes nothing.
  static constexpr Duration kHeadPatience = 10s;
  static constexpr Duration kBodyPatience = 60s;

  // What the server makes of a request's head. A response refuses it, and the body is never read.
  using Screen = std::function<std::optional<Response>(const Request& head)>;
  // Told of each refusal before it is sent: the screen's, and those of requests that are not valid HTTP.
  using Refusing = std::function<void(const Response& refusal)>;

  explicit Wire(Socket socket);
  Wire(Wire&&) noexcept;
  Wire& operator=(Wire&&) noexcept;
  ~Wire();

  const Socket& socket() const;

  // The next request. There is none if the connection ended or stayed idle, or if it has been refused.
  std::optional<Request> read_request(Duration idle, const Screen& screen, const Refusing& refusing);
  // Whether another request may follow the last.
  bool keeps_alive() const;
  // None if the connection ends or stalls first, or carries something else.
  std::optional<Response> read_response();
  // Bytes that follow an upgrade, valid until the next read. Empty at the end.
  std::string_view read_bytes();

  bool write(const Request& request) const;
  bool write(const Response& response) const;
  // A response whose body follows in chunks, the last of them empty.
  bool write_head(const Response& response) const;
  bool write_chunk(std::string_view bytes) const;

 private:
  struct Reader;

  std::nullopt_t refuse(const Response& response, const Refusing& refusing);

  std::unique_ptr<Reader> reader_;
};

}  // namespace deskgate::http
