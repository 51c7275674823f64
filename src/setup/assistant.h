// What the panel's Setup page shows and does. But for `updates`, each may take a while, and throws a Failure.
#pragma once

#include "setup/finding.h"

namespace deskgate::setup {

class Updates;

struct AgentClient {
  std::string name;
  std::string title;
  bool connected = false;
  // Why its settings cannot be read, or nothing.
  std::string trouble;
};

class Assistant {
 public:
  virtual ~Assistant() = default;

  virtual Findings examine() = 0;
  // Those that this user has.
  virtual std::vector<AgentClient> clients() = 0;
  virtual void set_connected(const std::string& client, bool connected) = 0;
  virtual bool starts_at_login() = 0;
  virtual void set_start_at_login(bool on) = 0;
  // None unless this installation updates itself.
  virtual Updates* updates() = 0;
};

}  // namespace deskgate::setup
