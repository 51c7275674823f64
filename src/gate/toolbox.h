#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "api/spec.h"
#include "base/signal.h"
#include "gate/plan.h"

namespace deskgate::gate {

struct Tool {
  api::Spec spec;
  std::function<Plan(const json::value& arguments, Inquiry&)> plan;
  // One that is not can be called all the same.
  bool listed = true;
};

DESKGATE_ENUM(ServerState, unaccepted, starting, running, down);

// How another MCP server is. Its texts are as they came: show them through `visible`.
struct ServerStatus {
  std::string name;
  // Its command line or URL.
  std::string address;
  ServerState state = ServerState::unaccepted;
  std::string problem;
  // The file that has its standard error.
  std::string log;
  std::size_t tools = 0;
};

// The tools that the daemon serves: its own, and a shelf for each other server, which changes as that does.
class Toolbox {
 public:
  // Not every client lists the tools a second time, so a server that is starting is waited for this long.
  static constexpr Duration kTimeToStart = 5s;

  // `plan` is called as Plan(Args, Inquiry&).
  template <class Args, class Planner>
  void add(const Planner& plan, bool listed = true) {
    add({api::spec_of<Args>(),
         [plan](const json::value& arguments, Inquiry& inquiry) {
           return plan(api::parse<Args>(arguments), inquiry);
         },
         listed});
  }

  // Replaces what that server had. Its tools' names start with its own and two underscores.
  void shelve(ServerStatus status, std::vector<Tool> tools);

  // Throws not_found.
  std::shared_ptr<const Tool> find(std::string_view name) const;
  std::vector<api::Spec> specs() const;
  // The same, for a client: it may wait.
  std::vector<api::Spec> settled_specs() const;
  std::vector<ServerStatus> servers() const;

  // A shelf was replaced; and one was, with other tools.
  Signal& changes() const { return changes_; }
  Signal& list_changes() const { return list_changes_; }

 private:
  using Tools = std::vector<std::shared_ptr<const Tool>>;
  struct Shelf {
    ServerStatus status;
    Tools tools;
    Time since;
  };

  void add(Tool tool);
  void await_start(const Shelf& shelf, std::unique_lock<std::mutex>& lock) const;

  mutable std::mutex mutex_;
  mutable std::condition_variable shelved_;
  Tools own_;
  std::map<std::string, Shelf, std::less<>> shelves_;
  mutable Signal changes_;
  mutable Signal list_changes_;
};

}  // namespace deskgate::gate
