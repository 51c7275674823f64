#include "platform/linux/atspi/bus.h"

#include <sys/socket.h>

#include <algorithm>
#include <array>

#include "base/failure.h"
#include "base/finally.h"

namespace deskgate::platform::atspi {

std::string_view Message::text() {
  const char* text = basic<const char*>('s');
  return text == nullptr ? "" : text;
}

Object Message::object() {
  const char* owner = nullptr;
  const char* path = nullptr;
  return ok() && sd_bus_message_read(get(), "(so)", &owner, &path) > 0 ? Object{owner, path} : Object{};
}

std::vector<Object> Message::objects() {
  std::vector<Object> objects;
  if (!enter()) return objects;
  for (Object next = object(); !next.path.empty(); next = object()) objects.push_back(std::move(next));
  leave();
  return objects;
}

apps::Rect Message::rect() {
  // Toolkits say "nowhere" with -1 for the size, or with the least integer for the place.
  constexpr int kFar = 1 << 28;
  apps::Rect rect;
  if (ok()) sd_bus_message_read(get(), "(iiii)", &rect.x, &rect.y, &rect.width, &rect.height);
  const bool is_real = std::ranges::all_of(std::array{rect.x, rect.y, rect.width, rect.height},
                                           [](int value) { return value > -kFar && value < kFar; });
  return is_real && !rect.empty() ? rect : apps::Rect{};
}

std::uint64_t Message::bits() {
  const void* data = nullptr;
  std::size_t size = 0;
  if (!ok() || sd_bus_message_read_array(get(), 'u', &data, &size) < 0 || size < 8) return 0;
  const auto* words = static_cast<const std::uint32_t*>(data);
  return words[0] | std::uint64_t{words[1]} << 32U;
}

bool Message::enter() {
  return ok() && sd_bus_message_enter_container(get(), 0, nullptr) > 0;
}

void Message::leave() {
  while (sd_bus_message_at_end(get(), 0) == 0 && sd_bus_message_skip(get(), nullptr) > 0) {
  }
  sd_bus_message_exit_container(get());
}

void Message::skip() {
  sd_bus_message_skip(get(), nullptr);
}

std::optional<Bus> Bus::open(const std::string& address, Peer peer) {
  sd_bus* raw = nullptr;
  if (!address.starts_with("unix:") || address.find(';') != std::string::npos || sd_bus_new(&raw) < 0)
    return std::nullopt;
  Bus bus(raw, peer);
  const bool started = sd_bus_set_address(raw, address.c_str()) >= 0 &&
                       sd_bus_set_bus_client(raw, peer == Peer::daemon ? 1 : 0) >= 0 &&
                       sd_bus_start(raw) >= 0;
  return started ? std::optional(std::move(bus)) : std::nullopt;
}

std::optional<Bus> Bus::open_session() {
  sd_bus* raw = nullptr;
  return sd_bus_open_user(&raw) < 0 ? std::nullopt : std::optional(Bus(raw, Peer::daemon));
}

int Bus::peer_pid() const {
  ucred peer{};
  socklen_t size = sizeof peer;
  ::getsockopt(descriptor(), SOL_SOCKET, SO_PEERCRED, &peer, &size);
  return peer.pid;
}

Message Bus::begin(const Object& object, const Method& method) {
  sd_bus_message* call = nullptr;
  sd_bus_message_new_method_call(bus_.get(), &call, peer_ == Peer::daemon ? object.owner.c_str() : nullptr,
                                 object.path.c_str(), method.interface, method.member);
  return Message(call);
}

void Bus::get(const Object& object, const Property& property, Handler handler) {
  send(
      object, {"org.freedesktop.DBus.Properties", "Get", "ss"},
      [handler = std::move(handler)](Message& reply) {
        reply.enter();
        handler(reply);
      },
      property.interface, property.name);
}

// A window of calls keeps the app busy, and still lets it see to the user between them.
void Bus::release_backlog() {
  constexpr std::size_t kMostInFlight = 128;
  while (!backlog_.empty() && waiting_.size() < kMostInFlight) {
    auto [call, handler] = std::move(backlog_.front());
    backlog_.pop_front();
    std::uint64_t cookie = 0;
    if (call.get() != nullptr && sd_bus_send(bus_.get(), call.get(), &cookie) >= 0) {
      waiting_.emplace(cookie, std::move(handler));
    } else {
      Message failed;
      handler(failed);
    }
  }
}

bool Bus::run(Duration patience, const std::function<bool()>& done) {
  using std::chrono::steady_clock;
  const Finally drop([&] { forget(); });
  Time heard = steady_clock::now();
  for (release_backlog(); !idle() && !(done && done()); release_backlog()) {
    sd_bus_message* raw = nullptr;
    const int progress = sd_bus_process(bus_.get(), &raw);
    Message message(raw);
    std::uint64_t cookie = 0;
    if (progress < 0) break;
    if (raw != nullptr && sd_bus_message_get_reply_cookie(raw, &cookie) >= 0) {
      heard = steady_clock::now();
      if (auto waiter = waiting_.extract(cookie)) waiter.mapped()(message);
    } else if (raw != nullptr && on_signal_ && sd_bus_message_is_signal(raw, nullptr, nullptr) > 0) {
      on_signal_(message);
    } else if (progress == 0) {
      const auto left = std::chrono::ceil<std::chrono::microseconds>(heard + patience - steady_clock::now());
      if (left <= 0us) return false;
      sd_bus_wait(bus_.get(), left.count());
    }
  }
  if (!is_open()) fail(Code::stale, "The app has ended, or has lost its accessibility connection.");
  return true;
}

void Bus::forget() {
  backlog_.clear();
  waiting_.clear();
}

}  // namespace deskgate::platform::atspi
