#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <typeindex>

#include "base/clock.h"
#include "base/failure.h"
#include "gate/caller.h"

namespace deskgate::gate {

// The one way that a call is cut short, by a cancel, a disconnect, Stop or Pause all.
class Interrupt {
 public:
  // The first reason stands.
  void raise(const Failure& reason);
  // Throws the reason, if there is one.
  void check() const;
  std::optional<Failure> reason() const;
  std::stop_token token() const { return source_.get_token(); }

 private:
  mutable std::mutex mutex_;
  std::optional<Failure> reason_;
  std::stop_source source_;
};

// One run of one caller: its grants, its calls in flight, and what tools keep for it.
class Session {
 public:
  static constexpr Duration kGrantLife = 12h;

  Session(Caller caller, Time now);

  const std::string& id() const { return id_; }
  const Caller& caller() const { return caller_; }

  // For the panel only: the process that the daemon observed, and the client's own name for itself.
  struct Peer {
    std::string process;
    std::string client;
  };
  void set_peer(Peer peer);
  Peer peer() const;

  void grant(const Subject& subject, Time now);
  bool granted(const Subject& subject, Time now) const;
  void drop_grants();

  // Brackets a call. Throws if the session has ended.
  void enter(const std::shared_ptr<Interrupt>& call, Time now);
  void leave(const std::shared_ptr<Interrupt>& call, Time now);
  // Cuts the calls in flight short.
  void interrupt(const Failure& reason);
  // The same, and refuses every later call.
  void end(const Failure& reason);
  bool ended() const;
  // The user's Stop. It ends the session, and through `stopped` what the session left running.
  void stop();
  std::stop_token stopped() const { return stopped_.get_token(); }
  Duration idle_for(Time now) const;

  // The session's own T, made on first use. Calls run side by side, so T does its own locking.
  template <class T>
  T& keep() {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<void>& kept = kept_[typeid(T)];
    if (!kept) kept = std::make_shared<T>();
    return *static_cast<T*>(kept.get());
  }

 private:
  const std::string id_;
  const Caller caller_;
  mutable std::mutex mutex_;
  std::list<std::pair<Subject, Time>> grants_;
  std::list<std::shared_ptr<Interrupt>> calls_;
  std::optional<Failure> ended_;
  std::stop_source stopped_;
  Peer peer_;
  Time last_used_;
  std::map<std::type_index, std::shared_ptr<void>> kept_;
};

}  // namespace deskgate::gate
