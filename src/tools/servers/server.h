#pragma once

#include <condition_variable>
#include <thread>

#include "tools/servers/link.h"
#include "tools/servers/offer.h"

namespace deskgate::tools::servers {

// Keeps one server running, and its tools known, on a thread of its own.
class Server {
 public:
  // Told what the server offers, and how it is. A server that is down keeps its tools.
  using Publish =
      std::function<void(const Offers& offers, gate::ServerState state, const std::string& problem)>;

  Server(gate::ServerDefinition definition, const Parts& parts, Publish publish);

  // Sends the call once, if the server still defines the tool as `offer` does.
  api::Result call(const Offer& offer, const json::value& arguments, const gate::Permit& permit);
  void ask_to_stop() { keeper_.request_stop(); }

 private:
  using Lock = std::unique_lock<std::mutex>;

  void keep(const std::stop_token& stop);
  void serve(Link& link, const std::string& keys, const std::stop_token& stop);
  void refresh(Link& link, Duration patience, const std::stop_token& stop);
  void rest(Duration pause, const std::string& keys, const std::stop_token& stop);
  // Changes whenever one of the server's keys is added, replaced or removed.
  std::string state_of_keys() const;
  void doubt(bool its_health);

  Link& enter(const Offer& offer, const gate::Permit& permit);
  api::Result send(Link& link, const Offer& offer, const json::value& arguments, const gate::Permit& permit);

  const gate::ServerDefinition definition_;
  const Parts& parts_;
  const Publish publish_;

  std::mutex mutex_;
  std::condition_variable_any for_keeper_;
  std::condition_variable_any for_calls_;
  // Set while calls may begin. It lives until those that did have left.
  Link* link_ = nullptr;
  int running_ = 0;
  int waiting_ = 0;
  Offers offers_;
  std::string problem_;
  // How often the list has been put in doubt, and how many of those doubts it has been read since.
  std::uint64_t doubts_ = 0;
  std::uint64_t cleared_ = 0;
  bool may_hang_ = false;

  std::jthread keeper_;
};

}  // namespace deskgate::tools::servers
