// One client's connection, served by a thread of its own as straight-line code.
#pragma once

#include <atomic>
#include <mutex>
#include <stop_token>

#include "http/routes.h"
#include "http/wire.h"

namespace deskgate::http {

class Connection : private Channel {
 public:
  // Node closes its own idle connections long before, so it never writes a call into one that is closing.
  static constexpr Duration kIdleLimit = 120s;

  Connection(Socket socket, Door door) : wire_(std::move(socket)), door_(door) {}

  // Returns when the connection is over.
  void serve(Routes& routes);

  Door door() const { return door_; }
  int fd() const { return wire_.socket().fd(); }
  // Whether it has a request in hand that was let in.
  bool is_busy() const { return busy_; }
  // Cancels what it is doing.
  void cancel() { gone_.request_stop(); }
  void close();

 private:
  void respond(const Response& response) override;
  void begin_stream(const Response& head) override;
  void stream(std::string_view part) override;
  std::string_view read_bytes() override;
  void write_line(std::string_view line) override;
  void close_unless(bool written);

  Wire wire_;
  const Door door_;
  std::atomic<bool> busy_ = false;
  std::stop_source gone_;
  std::mutex writing_;
};

}  // namespace deskgate::http
