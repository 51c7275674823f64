#include <fmt/ranges.h>

#include "api/system.h"
#include "base/text.h"
#include "tools/system/processes/off_limits.h"
#include "tools/system/shared/report.h"

namespace deskgate::tools::system {
namespace {

using Member = Census::Member;

// Each is held by a descriptor while the card is up.
constexpr std::size_t kMostTargets = 300;
constexpr std::size_t kLongestOnCard = 1'000;

std::string processes_text(std::size_t count) {
  return fmt::format("{} {}", count, count == 1 ? "process" : "processes");
}

// One request to stop processes, from the checks to the last signal.
class Stopping {
 public:
  Stopping(const Machine& machine, std::string_view tool) : machine_(machine), tool_(tool) {}

  void add(std::int64_t pid, bool with_tree) {
    const Member& root = find(pid);
    if (const auto why = off_limits_.reason(root)) {
      fail(Code::blocked, "Process {} ({}) {}.", pid, shown(root.name), *why);
    }
    with_tree_ = with_tree;
    const auto may_stop = [&](const Member& member) {
      const auto why = with_tree ? off_limits_.reason(member) : std::nullopt;
      if (why) spared_[member.pid] = fmt::format("{} ({}) {}", member.pid, shown(member.name), *why);
      return with_tree && !why;
    };
    for (const Member* member : census_.tree_of(root, may_stop)) hold(*member, member == &root);
  }

  std::string_view agent_at(std::int64_t pid) const {
    const auto agent = agent_session_at(find(pid), census_, off_limits_.apps(), machine_.processes);
    if (!agent)
      fail(Code::invalid_params, "Process {} is not an agent session. See list_agent_sessions.", pid);
    return *agent;
  }

  std::size_t size() const { return targets_.size(); }

  std::string summary() const {
    std::vector<std::string> named;
    for (const Target& target : targets_) {
      if (target.named)
        named.push_back(
            fmt::format("{} (pid {})", command_of(*target.member, target.particulars), target.member->pid));
    }
    return fmt::format("{}", fmt::join(named, ", "));
  }

  gate::Notice notice(std::string title) const {
    gate::Notice notice{
        .title = std::move(title),
        .icon = "process-stop",
        .note = fmt::format("Each is asked to end, and killed if it is still running after {}. Work that it "
                            "has not saved is lost.",
                            duration_text(std::chrono::ceil<std::chrono::seconds>(machine_.grace).count()))};
    for (const Target& target : targets_) {
      notice.details.push_back(
          {fmt::format("{}  (pid {}, in {})", command_of(*target.member, target.particulars, kLongestOnCard),
                       target.member->pid,
                       target.particulars.folder.empty() ? "an unknown folder" : target.particulars.folder)});
    }
    for (const auto& [pid, why] : spared_) notice.facts.push_back({"Not stopped", why});
    return notice;
  }

  // What a named process started may come and go meanwhile.
  void recheck() const {
    for (const Target& target : targets_) {
      const Pid pid = target.member->pid;
      const Particulars now = machine_.processes.particulars(pid);
      const bool ended = target.held->has_ended();
      if (ended ? target.named : now.program != target.particulars.program || !now.own) {
        fail(Code::stale, "Process {} {} while the card was open.", pid,
             ended ? "ended" : "became another program");
      }
    }
  }

  api::Result run(const gate::Permit& permit, const std::string& title) const {
    const Deed deed(machine_.history, permit,
                    {.tool = std::string(tool_), .title = title, .target = summary()});
    const std::vector<Pid> newcomers = started_since();
    // Parents come first, so that no watcher restarts its child.
    for (const Target& target : targets_) target.held->ask_to_end();
    const std::vector<Pid> stubborn = wait(machine_.grace, permit.stop());
    if (const auto cut = permit.interruption(); cut && !stubborn.empty()) {
      deed.abandon({cut->code(),
                    fmt::format("{} All were asked to end, and none was killed. Still running: {}.",
                                cut->what(), fmt::join(stubborn, ", ")),
                    Effect::partial});
    }
    for (const Target& target : targets_) target.held->kill();
    if (const std::vector<Pid> left = wait(machine_.grace, {}); !left.empty()) {
      deed.abandon({Code::failed,
                    fmt::format("Still there after being killed, as when waiting for a disk: {}.",
                                fmt::join(left, ", ")),
                    Effect::partial});
    }
    deed.conclude(fmt::format("{} ended{}", processes_text(size()),
                              stubborn.empty() ? "" : fmt::format(", {} by force", stubborn.size())));

    json::array stopped;
    for (const Target& target : targets_) stopped.emplace_back(target.member->pid);
    json::object result{{"stopped", stopped}, {"killed", json::array(stubborn.begin(), stubborn.end())}};
    std::vector<std::string> others;
    others.reserve(spared_.size() + newcomers.size());
    for (const auto& [pid, why] : spared_) others.push_back(why);
    for (const Pid pid : newcomers) others.push_back(fmt::format("{} started after the card was made", pid));
    if (!others.empty()) put_list(result, "not_signalled", others, kMostTargets, std::identity());
    return api::Result::of(std::move(result));
  }

 private:
  struct Target {
    const Member* member;
    Particulars particulars;
    std::unique_ptr<HeldProcess> held;
    bool named;
  };

  const Member& find(std::int64_t pid) const {
    const Member* member = census_.find(pid);
    if (member == nullptr) fail(Code::not_found, "There is no process {}. See list_processes.", pid);
    return *member;
  }

  void hold(const Member& member, bool named) {
    if (std::ranges::count(targets_, &member, &Target::member) > 0) return;
    if (size() == kMostTargets)
      fail(Code::invalid_params, "That is more than {} processes. Stop a part of them at a time.",
           kMostTargets);
    // Read first: if the process can still be held afterwards, this was its own.
    Particulars particulars = machine_.processes.particulars(member.pid);
    std::unique_ptr<HeldProcess> held = machine_.processes.hold(member);
    if (!held && named) fail(Code::not_found, "Process {} has just ended.", member.pid);
    if (held) targets_.push_back({&member, std::move(particulars), std::move(held), named});
  }

  std::vector<Pid> started_since() const {
    std::vector<Pid> pids;
    for (const Process& process : with_tree_ ? machine_.processes.list() : std::vector<Process>()) {
      const auto is_parent = [&](const Target& target) { return target.member->pid == process.parent; };
      if (census_.find(process.pid) == nullptr && std::ranges::any_of(targets_, is_parent))
        pids.push_back(process.pid);
    }
    return pids;
  }

  // Returns those that are still running.
  std::vector<Pid> wait(Duration patience, const std::stop_token& stop) const {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    std::vector<Pid> running;
    do {
      running.clear();
      for (const Target& target : targets_) {
        if (!target.held->has_ended()) running.push_back(target.member->pid);
      }
    } while (!running.empty() && std::chrono::steady_clock::now() < deadline && rest(10ms, stop));
    return running;
  }

  const Machine& machine_;
  const std::string_view tool_;
  const Census census_{machine_.processes};
  const OffLimits off_limits_{machine_, census_};
  bool with_tree_ = false;
  std::vector<Target> targets_;
  std::map<Pid, std::string> spared_;
};

// `what` follows "Stop" on the card, and "Stopped" in History.
gate::Plan plan_of(const std::shared_ptr<const Stopping>& stopping, const std::string& what,
                   gate::Inquiry& inquiry) {
  inquiry.target = stopping->summary();
  return {.notice = stopping->notice("Stop " + what),
          .recheck = [stopping] { stopping->recheck(); },
          .run = [stopping, what](gate::Permit permit) { return stopping->run(permit, "Stopped " + what); }};
}

}  // namespace

void add_stopping(gate::Toolbox& toolbox, const Machine& machine) {
  toolbox.add<api::StopProcess>([&machine](const api::StopProcess& args, gate::Inquiry& inquiry) {
    inquiry.target = fmt::format("pid {}", fmt::join(args.pids, ", "));
    const auto stopping = std::make_shared<Stopping>(machine, api::StopProcess::about.name);
    for (const std::int64_t pid : args.pids) stopping->add(pid, args.tree);
    return plan_of(stopping, processes_text(stopping->size()), inquiry);
  });
  toolbox.add<api::StopAgentSession>([&machine](const api::StopAgentSession& args, gate::Inquiry& inquiry) {
    inquiry.target = fmt::format("pid {}", args.pid);
    const auto stopping = std::make_shared<Stopping>(machine, api::StopAgentSession::about.name);
    const std::string_view agent = stopping->agent_at(args.pid);
    stopping->add(args.pid, true);
    return plan_of(stopping, fmt::format("a session of {}, {}", agent, processes_text(stopping->size())),
                   inquiry);
  });
}

}  // namespace deskgate::tools::system
