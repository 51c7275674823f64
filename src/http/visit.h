// One connection, as the routes see it.
#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "gate/session.h"
#include "http/message.h"

namespace deskgate::http {

enum class Door {
  // api.sock, from a process of the same user.
  own,
  container,
  loopback,
};

// The way back to the client. Each request gets one `respond`, or one stream. Any thread may write.
class Channel {
 public:
  virtual ~Channel() = default;

  virtual void respond(const Response& response) = 0;
  // A response whose body follows in parts, the last of them empty.
  virtual void begin_stream(const Response& head) = 0;
  virtual void stream(std::string_view part) = 0;

  // Once the connection has been upgraded. The bytes are empty at the end.
  virtual std::string_view read_bytes() = 0;
  virtual void write_line(std::string_view line) = 0;
};

struct Visit {
  Channel& channel;
  Door door;
  // The process at the other end, in words, where it can be observed.
  std::string process;
  // The client has hung up.
  std::stop_token gone;
  // The session that ends with this connection, once it needs one.
  std::shared_ptr<gate::Session> own_session;
};

}  // namespace deskgate::http
