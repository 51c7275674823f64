// The user's side of the gate, for the panel and the management commands. Safe on any thread. Whatever
// cannot be done throws a Failure.
#pragma once

#include <mutex>
#include <vector>

#include "gate/changes.h"
#include "gate/gate.h"
#include "gate/history.h"
#include "gate/sessions.h"

namespace deskgate::gate {

// Paused also stands for "Let agents use this computer" being off.
DESKGATE_ENUM(State, idle, waiting, active, paused);

// What is going on now. Its texts are safe to show.
struct Overview {
  struct Live {
    std::string id;
    std::string caller;
    std::string process;
    std::string client;
    // The title of the call that is running, or empty.
    std::string doing;
    // The app that it is operating, or was a moment ago, or empty.
    std::string app;
  };

  State state = State::idle;
  Settings settings;
  std::vector<Live> sessions;
  // The newest first.
  std::vector<Activity::Event> recent;
  // When it goes out of date with no notification, because an `app` stops lingering.
  std::optional<Duration> stale_in;
};

class Controls {
 public:
  struct Parts {
    const Clock& clock;
    const Toolbox& toolbox;
    Gate& gate;
    Approvals& approvals;
    Sessions& sessions;
    Rulebook& rulebook;
    Tokens& tokens;
    Keys& keys;
    History& history;
    AuditLog& log;
  };

  explicit Controls(const Parts& parts);

  // Anything below may have changed. It comes twice a call, so post one refresh for many.
  Signal& changes() { return changes_; }

  Overview overview() const;
  // Texts in these lists are as they came: show them through `visible`.
  Settings settings() const { return parts_.rulebook.settings(); }
  // One that is marked as running commands has that kind.
  std::vector<api::Spec> tools() const;
  std::vector<ServerStatus> servers() const { return parts_.toolbox.servers(); }
  std::vector<ToolRule> rules() const { return parts_.rulebook.rules(); }
  std::vector<Remembered> remembered() const { return parts_.rulebook.remembered(); }
  std::vector<Standing> callers() const { return parts_.rulebook.callers(); }
  std::vector<SavedKey> keys() const { return parts_.keys.all(); }
  std::vector<HistoryEntry> history(std::optional<std::int64_t> before, std::size_t count) const {
    return parts_.history.page(before, count);
  }

  bool loosens(const Change& change) const;
  Notice describe(const Change& change) const;
  // For the panel. A change that loosens is refused as denied unless the proof is Proof::person.
  void apply(const Change& change, Proof proof);
  // For the command line, and for a click that the panel doubts. A change that tightens is made at once.
  // One that loosens blocks on an Accept / Decline card, for which `from` gives the process, the client, the
  // cancel token and the progress. The result is {"done": title}.
  api::Reply request(const Change& change, Call from = {});

  void stop(std::string_view session);
  // The screen was locked.
  void drop_session_grants();

  // Returns the token, which is not kept. Sessions of an earlier caller of that name end.
  std::string issue_token(const std::string& name);
  void revoke_token(std::string_view name);
  // These two may wait for the user to unlock the keyring: keep them off the UI thread.
  void add_key(const SavedKey& key, std::string_view value);
  void remove_key(std::string_view name);

 private:
  Review weigh(const Change& change) const;
  // False, with nothing changed, if the change loosens and may not.
  bool make(const Change& change, bool may_loosen);
  void enforce();
  void note(const std::string& what);

  const Parts parts_;
  // From weighing a change to making it.
  std::mutex changing_;
  Signal changes_;
  std::vector<Signal::Subscription> sources_;
};

}  // namespace deskgate::gate
