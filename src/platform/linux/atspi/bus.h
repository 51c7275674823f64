// D-Bus calls in bulk: all are sent before any answer is awaited.
#pragma once

#include <systemd/sd-bus.h>

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/clock.h"
#include "tools/apps/geometry.h"

namespace deskgate::platform::atspi {

struct Object {
  std::string owner;
  std::string path;

  bool null() const { return path.empty() || path == "/org/a11y/atspi/null"; }
};

struct Method {
  const char* interface;
  const char* member;
  const char* signature = "";
};

struct Property {
  const char* interface;
  const char* name;
};

// Each getter reads the next value. After an error reply, or for a value of another type, it gives a default.
class Message {
 public:
  explicit Message(sd_bus_message* message = nullptr) : message_(message, sd_bus_message_unref) {}

  sd_bus_message* get() const { return message_.get(); }
  bool ok() const { return message_ && sd_bus_message_is_method_error(get(), nullptr) == 0; }

  bool flag() { return basic<int>('b') != 0; }
  std::int32_t integer() { return basic<std::int32_t>('i'); }
  std::uint32_t natural() { return basic<std::uint32_t>('u'); }
  double real() { return basic<double>('d'); }
  std::string_view text();
  Object object();
  std::vector<Object> objects();
  apps::Rect rect();
  // A set of AT-SPI states.
  std::uint64_t bits();

  // Steps into the next array, struct or variant. False at the end of the enclosing array.
  bool enter();
  void leave();
  void skip();

 private:
  template <class T>
  T basic(char type) {
    T value{};
    if (ok()) sd_bus_message_read_basic(get(), type, static_cast<void*>(&value));
    return value;
  }

  std::unique_ptr<sd_bus_message, sd_bus_message* (*)(sd_bus_message*)> message_;
};

// One connection, for one thread at a time.
class Bus {
 public:
  using Handler = std::function<void(Message&)>;
  enum class Peer { daemon, app };
  // An app that answers nothing for this long is frozen.
  static constexpr Duration kPatience = 1500ms;

  // Only to a Unix socket: other kinds of address would run a program, or reach the network.
  static std::optional<Bus> open(const std::string& address, Peer peer);
  static std::optional<Bus> open_session();

  bool is_open() const { return sd_bus_is_open(bus_.get()) > 0; }
  int peer_pid() const;

  int descriptor() const { return sd_bus_get_fd(bus_.get()); }

  // Null if an argument is not valid.
  template <class... Args>
  Message compose(const Object& object, const Method& method, Args... args) {
    Message call = begin(object, method);
    return sd_bus_message_append(call.get(), method.signature, args...) < 0 ? Message() : std::move(call);
  }
  void send(Message call, Handler handler) { backlog_.emplace_back(std::move(call), std::move(handler)); }
  template <class... Args>
  void send(const Object& object, const Method& method, Handler handler, Args... args) {
    send(compose(object, method, args...), std::move(handler));
  }

  // The handler gets the value, out of its variant.
  void get(const Object& object, const Property& property, Handler handler);

  // Runs handlers, which may send more, until none is left or `done`. False if the peer fell silent first.
  // Either way nothing is left waiting. Throws stale if the connection has closed.
  bool run(Duration patience = kPatience, const std::function<bool()>& done = nullptr);
  // Called, within `run`, for each signal.
  void on_signal(Handler handler) { on_signal_ = std::move(handler); }
  bool idle() const { return backlog_.empty() && waiting_.empty(); }
  void forget();

 private:
  explicit Bus(sd_bus* bus, Peer peer) : bus_(bus, sd_bus_close_unref), peer_(peer) {}

  Message begin(const Object& object, const Method& method);
  void release_backlog();

  std::unique_ptr<sd_bus, sd_bus* (*)(sd_bus*)> bus_;
  Peer peer_;
  Handler on_signal_;
  std::deque<std::pair<Message, Handler>> backlog_;
  std::unordered_map<std::uint64_t, Handler> waiting_;
};

}  // namespace deskgate::platform::atspi
