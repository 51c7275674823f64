// A config file can be edited by anything that runs as the user. So what loosens in it waits for an Accept.
#pragma once

#include <mutex>
#include <set>
#include <string>

#include "gate/gate.h"

namespace deskgate::gate {

// The parts of a config file that decide how far agents reach.
struct Reach {
  std::set<std::string> deny_apps;
  std::set<std::string> folders;
  // Each as its name and its whole definition.
  std::set<std::string> servers;

  bool operator==(const Reach&) const = default;
};

class ReachRecord {
 public:
  virtual ~ReachRecord() = default;
  virtual Reach load() = 0;
  virtual void save(const Reach& reach) = 0;
};

class AcceptedConfig {
 public:
  // What tightens in `wanted` holds at once.
  AcceptedConfig(Reach wanted, ReachRecord& record);

  const Reach& wanted() const { return wanted_; }
  Reach in_force() const;
  // What is in force changed. A listener may call `in_force`.
  Signal& changes() { return changes_; }
  bool needs_consent() const { return in_force() != wanted_; }
  // Blocks on an Accept / Decline card for the rest.
  api::Reply seek_consent(Gate& gate, const Call& call);
  // For when the user has accepted another card that listed the wanted folders.
  void accept_folders();

 private:
  void update(const std::function<void(Reach&)>& change);

  const Reach wanted_;
  ReachRecord& record_;
  mutable std::mutex mutex_;
  Reach in_force_;
  Signal changes_;
};

}  // namespace deskgate::gate
