// Whatever another server sends, sorted for the requests that wait for it.
#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <optional>

#include "base/clock.h"
#include "base/failure.h"
#include "mcp/message.h"

namespace deskgate::mcp {

// Servers send a file twice, as text and as structured content.
inline constexpr std::size_t kMostAnswerBytes = std::size_t{64} << 20U;

using RequestId = std::int64_t;
// Gets the parameters of each progress notification.
using OnProgress = std::function<void(const json::object&)>;

class Inbox {
 public:
  // `changed` is called when the server's tools may have changed, or the connection has closed.
  explicit Inbox(std::function<void()> changed) : changed_(std::move(changed)) {}

  // For the transport. It counts all bytes that come in, and either call sleeps while the server floods.
  void count(std::size_t bytes);
  // Returns what to send back, if anything.
  std::string hear(std::string_view text);
  // A message could not be read.
  void reject(const Error& error);
  // This request, or every one from now on, gets no answer. The first reason stands.
  void lose(RequestId id, const Failure& why);
  void close(const Failure& why);

  // For the client. A request is expected before it is sent. Throws why the connection has closed.
  RequestId expect();
  // The response, which may be an error. Progress is reported on this thread, so that a slow reader of it
  // holds up nobody else. Throws timeout, stopped, or why there will be no answer.
  Message await(RequestId id, Duration patience, const std::stop_token& stop, const OnProgress& progress);
  bool is_over(RequestId id) const;
  void forget(RequestId id);
  std::optional<Failure> closed() const;

 private:
  struct Slot {
    std::condition_variable_any filled;
    std::deque<json::object> progress;
    std::optional<Message> response;
    std::optional<Failure> failure;
  };

  std::string hear_one(std::string_view text);
  void take(Message message, std::size_t bytes);
  Slot* slot_of(const json::value& id);

  const std::function<void()> changed_;
  mutable std::mutex mutex_;
  std::map<RequestId, Slot> slots_;
  RequestId last_id_ = 0;
  std::optional<Failure> closed_;
  std::condition_variable closing_;
  // When the server will have made up for all that it sent besides answers.
  Time paid_until_;
};

}  // namespace deskgate::mcp
